/// Rankings are large and read at random, so the huge pages that this allocator asks for pay.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    upsolve::main()
}
