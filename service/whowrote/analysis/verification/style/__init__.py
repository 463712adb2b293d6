"""The learned measure of style that the bundled verifiers, attribution and linking rest on."""
