"""The live card, and the parts that every live view is made of."""
