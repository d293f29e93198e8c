from glossbase.cli import main

main()
