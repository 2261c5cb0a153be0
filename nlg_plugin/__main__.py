from nlg_plugin.cli import main

main(prog_name="nlg-plugin")
