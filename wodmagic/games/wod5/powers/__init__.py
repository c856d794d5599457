"""Powers as data: their words, the lines that they are typed as, and the known ones."""
