"""The vocabulary that rules, engines and renderers share. Imports nothing else of wodmagic."""
