"""The only part of the engine that knows about clustering."""
