"""The bundled registry, and the code that rebuilds it. Not part of the installed package."""
