#error "threads are not available: build with --isa rv64"
