"""Finds the lists of people that must not be public: those of children, and those with private details."""
