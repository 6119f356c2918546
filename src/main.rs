//! The `flamesmith` command.

fn main() -> std::process::ExitCode {
    flamesmith::cli::main(std::env::args_os())
}
