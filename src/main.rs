fn main() -> std::process::ExitCode {
    plash::cli::main()
}
