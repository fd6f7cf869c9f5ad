package dev.quorate.node.protocol;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.api.SampleRequests;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** A call that keeps its reply, after passing it through the wire format of its version. */
public final class TestCall<Q extends ApiMessage, R extends ApiMessage> implements Call<Q, R> {
    private final Api<Q, R> api;
    private final Q data;
    private short version;
    private Caller caller = caller("alice", SecurityProtocol.SASL_SSL);
    private Authorization authorization = Authorization.NONE;
    private boolean forwarded;
    private boolean left;
    private boolean disconnected;
    private final CompletableFuture<R> reply = new CompletableFuture<>();

    public TestCall(Api<Q, R> api, Q data) {
        this.api = api;
        this.data = data;
        this.version = api.maxVersion();
    }

    public static Caller caller(String user, SecurityProtocol protocol) {
        return new Caller(
                new KafkaPrincipal("User", user), InetAddress.getLoopbackAddress(), "CONTROLLER", protocol, "test");
    }

    public TestCall<Q, R> from(Caller sender) {
        caller = sender;
        return this;
    }

    public TestCall<Q, R> from(String user) {
        return from(caller(user, SecurityProtocol.SASL_SSL));
    }

    public TestCall<Q, R> under(Authorization rules) {
        authorization = rules;
        return this;
    }

    public TestCall<Q, R> atVersion(int number) {
        version = (short) number;
        return this;
    }

    public TestCall<Q, R> forwarded() {
        forwarded = true;
        return this;
    }

    /** Replies with the answer, or with the refusal that it throws. */
    public R answeredBy(Function<Request<Q>, R> answer) {
        try {
            reply(answer.apply(this));
        } catch (ApiException e) {
            refuse(Errors.forException(e), e.getMessage());
        }
        return received();
    }

    /** Null until there is one. */
    public R received() {
        return reply.getNow(null);
    }

    public R awaitReply() {
        return reply.orTimeout(1, TimeUnit.MINUTES).join();
    }

    @Override
    public void reply(R response) {
        reply.obtrudeValue(api.readResponse(SampleRequests.encoded(response, version), version));
    }

    @Override
    public Api<Q, R> api() {
        return api;
    }

    @Override
    public Q data() {
        return data;
    }

    @Override
    public short version() {
        return version;
    }

    @Override
    public Caller caller() {
        return caller;
    }

    @Override
    public Permissions permissions() {
        return authorization.permissionsOf(caller, api, version);
    }

    @Override
    public boolean isForwarded() {
        return forwarded;
    }

    @Override
    public ByteBuffer frame() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int sizeBytes() {
        return MessageUtil.toByteBufferAccessor(data, version).remaining();
    }

    @Override
    public void replyEncoded(ByteBuffer frame) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void disconnect(String reason) {
        disconnected = true;
    }

    public boolean isDisconnected() {
        return disconnected;
    }

    public void leave() {
        left = true;
    }

    @Override
    public boolean hasCallerLeft() {
        return left;
    }
}
