"""A party that lasts from night to night, what lends it to a scene, and its file."""
