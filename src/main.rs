//! The `tfmoved` command.

// Large plans are millions of small values, which the system allocator makes and frees slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tfmoved::run(std::env::args_os())
}
