package dev.quorate.tools.local;

import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Network;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.storage.Disk;
import dev.quorate.storage.DiskFile;
import dev.quorate.storage.StorageException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.concurrent.Callable;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** The faults of one {@link LocalNode}. */
public final class Faults {
    private volatile boolean diskIsFull;
    private volatile BiPredicate<Integer, Api<?, ?>> isLost = (port, api) -> false;

    private interface Interceptor {
        Object intercept(String method, Object[] arguments, Callable<Object> proceed) throws Exception;
    }

    /** On a full disk no file grows. */
    public void fillDisk(boolean full) {
        diskIsFull = full;
    }

    /** Fails the node's requests of these kinds to these ports. */
    public void lose(BiPredicate<Integer, Api<?, ?>> requests) {
        isLost = requests;
    }

    Disk disk() {
        return around(Disk.class, Disk.real(), (method, arguments, proceed) -> {
            Object result = proceed.call();
            return result instanceof DiskFile file ? fillable(file) : result;
        });
    }

    private DiskFile fillable(DiskFile file) {
        return around(DiskFile.class, file, (method, arguments, proceed) -> {
            if (diskIsFull
                    && method.equals("write")
                    && ((ByteBuffer) arguments[0]).remaining() + (Long) arguments[1] > file.size()) {
                throw StorageException.full(file.path());
            }
            return proceed.call();
        });
    }

    Network network(Network real, Loop raftLoop) {
        return around(Network.class, real, (method, arguments, proceed) -> {
            Object result = proceed.call();
            return result instanceof Connection connection
                    ? lossy(connection, (Integer) arguments[arguments.length - 1], raftLoop)
                    : result;
        });
    }

    @SuppressWarnings("unchecked") // A failure fits the outcome of every API.
    private Connection lossy(Connection connection, int port, Loop raftLoop) {
        return around(Connection.class, connection, (method, arguments, proceed) -> {
            if (!method.equals("send") || !isLost.test(port, (Api<?, ?>) arguments[0])) {
                return proceed.call();
            }
            var whenDone = (Consumer<Outcome<Object>>) arguments[3];
            raftLoop.execute(() -> whenDone.accept(new Outcome.Failed<>(Outcome.Cause.UNREACHABLE, "no route")));
            return null;
        });
    }

    private static <T> T around(Class<T> type, T real, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        return interceptor.intercept(method.getName(), arguments, () -> method.invoke(real, arguments));
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
