"""What actions did, as typed values. Nothing here knows what anyone said, and no code reads a description back."""
