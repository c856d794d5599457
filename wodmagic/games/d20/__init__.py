"""What D&D and Pathfinder share."""
