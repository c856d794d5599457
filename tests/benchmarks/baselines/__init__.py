"""What a skilled user would write without wodmagic: tuned icepool 2.1.3, and a plain loop for fights."""
