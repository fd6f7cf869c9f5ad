package dev.quorate.node.catalog.acl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.TestSettings;
import dev.quorate.node.protocol.Authorization;
import dev.quorate.node.protocol.CallExecutor;
import dev.quorate.node.protocol.FramedCall;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.Handler;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.api.SampleRequests;
import dev.quorate.node.protocol.auth.Access;
import dev.quorate.node.protocol.codec.RequestHeader;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test's thread is the Raft loop, so a plug-in that was asked on it would hang the test. */
@Timeout(60)
class SlowPluginTest {
    private static final String SERVED = "served";

    /** Answers only when the test has given it an answer. */
    public static final class Scripted extends MemoryAuthorizer {
        final BlockingQueue<Supplier<AuthorizationResult>> answers = new LinkedBlockingQueue<>();

        @Override
        public List<AuthorizationResult> authorize(AuthorizableRequestContext context, List<Action> actions) {
            try {
                return List.of(answers.take().get());
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        }
    }

    private long nowMs;
    private final Clock clock = new Clock() {
        @Override
        public long monotonicNanos() {
            return nowMs * 1_000_000;
        }

        @Override
        public long wallMs() {
            return nowMs;
        }
    };
    private final BlockingQueue<Runnable> raftLoop = new LinkedBlockingQueue<>();
    private final NodeAuthorizer authorizer = Authorizers.open(
            TestSettings.controller("authorizer.class.name=" + Scripted.class.getName()),
            "cluster",
            clock,
            raftLoop::add);
    private final Scripted plugin = (Scripted) MemoryAuthorizer.latest;
    private final Authorization connection = authorizer.forConnection();

    @AfterEach
    void close() {
        authorizer.close();
    }

    @Test
    void aPeerThatWasAllowedIsServedWhileThePluginIsAskedAgain() throws InterruptedException {
        CompletableFuture<String> first = send(Apis.VOTE, connection);
        assertThat(first).isNotDone();
        answer(() -> AuthorizationResult.ALLOWED);
        assertThat(first).isCompletedWithValue(SERVED);

        for (int i = 0; i < 3; i++) {
            nowMs += PeerGrants.RECHECK_MS;
            assertThat(send(Apis.VOTE, connection)).isCompletedWithValue(SERVED);
        }
        answer(() -> AuthorizationResult.DENIED);

        CompletableFuture<String> revoked = send(Apis.VOTE, connection);
        answer(() -> AuthorizationResult.DENIED);
        assertThat(revoked.getNow("")).contains("errorCode=" + Errors.CLUSTER_AUTHORIZATION_FAILED.code());
    }

    @Test
    void aGrantCoversOnlyThatApiOfRaftsOnThatConnection() throws InterruptedException {
        for (Api<?, ?> api : List.of(Apis.VOTE, Apis.ENVELOPE)) {
            send(api, connection);
            answer(() -> AuthorizationResult.ALLOWED);
        }

        assertThat(send(Apis.FETCH, connection)).isNotDone();
        assertThat(send(Apis.ENVELOPE, connection)).isNotDone();
        assertThat(send(Apis.VOTE, authorizer.forConnection())).isNotDone();
    }

    @Test
    void aPluginThatFailsRefusesTheRequest() throws InterruptedException {
        CompletableFuture<String> outcome = send(Apis.VOTE, connection);
        answer(() -> {
            throw new NoClassDefFoundError("com.example.Directory");
        });

        assertThat(outcome.getNow("")).contains("errorCode=" + Errors.UNKNOWN_SERVER_ERROR.code());
    }

    @Test
    void aHandlerThatFailsAfterTheWaitCostsOnlyItsConnection() throws InterruptedException {
        CompletableFuture<String> outcome = send(Apis.VOTE, connection, call -> {
            throw new IllegalStateException();
        });
        answer(() -> AuthorizationResult.ALLOWED);

        assertThat(outcome).isCompletedWithValue("Its request could not be served.");
    }

    private void answer(Supplier<AuthorizationResult> answer) throws InterruptedException {
        plugin.answers.add(answer);
        raftLoop.take().run();
    }

    private static CompletableFuture<String> send(Api<?, ?> api, Authorization authorization) {
        return send(api, authorization, call -> call.disconnect(SERVED));
    }

    private static <Q extends ApiMessage, R extends ApiMessage> CompletableFuture<String> send(
            Api<Q, R> api, Authorization authorization, Handler<Q, R> handler) {
        var outcome = new CompletableFuture<String>();
        ByteBuffer frame = SampleRequests.frame(api, api.maxVersion());
        var caller = TestCall.caller("peer", SecurityProtocol.SSL);
        new Router.Route<>(api, Access.CLUSTER_ACTION, handler, CallExecutor.HERE, Integer.MAX_VALUE)
                .dispatch(new FramedCall<>(api, RequestHeader.of(frame), frame, caller, authorization) {
                    @Override
                    protected void deliver(ByteBuffer response) {
                        outcome.complete(
                                Frames.readResponse(api, version(), response).toString());
                    }

                    @Override
                    protected void abandon(String reason) {
                        outcome.complete(reason);
                    }
                });
        return outcome;
    }
}
