"""The grounds of a verification or an attribution, in the words and habits that a reader can check."""
