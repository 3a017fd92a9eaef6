fn main() -> std::process::ExitCode {
    fsmtutor::cli::main()
}
