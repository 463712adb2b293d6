from whowrote.cli import main

main(prog_name="whowrote")
