from gdakit.cli import main

main()
