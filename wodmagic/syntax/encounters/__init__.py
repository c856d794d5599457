"""The lines of a cast or an encounter, to sheets and a scene."""
