"""Text to matches. Each finder scans for a rare anchor, grows outward within a bound, then validates."""
