"""What every layer uses: errors, paths, hashing, files, HTTP and progress."""
