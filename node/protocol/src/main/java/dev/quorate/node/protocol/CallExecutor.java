package dev.quorate.node.protocol;

/** Runs work that is done for a call, and that ends it or passes it on. */
@FunctionalInterface
public interface CallExecutor {
    CallExecutor HERE = (call, work) -> work.run();

    /** If the caller leaves before its turn, the call may be ended in place of the work. */
    void execute(Call<?, ?> call, Runnable work);
}
