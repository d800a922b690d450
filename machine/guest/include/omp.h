#error "OpenMP is not available: a simulated core runs one thread, so use more ranks instead"
