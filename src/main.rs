//! The `tfmoved` command.

fn main() -> std::process::ExitCode {
    tfmoved::run(std::env::args_os())
}
