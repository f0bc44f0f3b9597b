"""Where responses come from: the network, a folder, or the browser."""
