package dev.quorate.controller.credential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.SecurityFixture;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.RemoveDelegationTokenRecord;
import dev.quorate.node.catalog.acl.Authorizers;
import dev.quorate.node.catalog.acl.NodeAuthorizer;
import dev.quorate.node.catalog.credential.DescribeDelegationTokens;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.TestSettings;
import dev.quorate.node.foundation.settings.TokenSettings;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Caller;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData.CreatableRenewers;
import org.apache.kafka.common.message.CreateDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeDelegationTokenRequestData;
import org.apache.kafka.common.message.DescribeDelegationTokenRequestData.DescribeDelegationTokenOwner;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData.DescribedDelegationToken;
import org.apache.kafka.common.message.ExpireDelegationTokenRequestData;
import org.apache.kafka.common.message.ExpireDelegationTokenResponseData;
import org.apache.kafka.common.message.RenewDelegationTokenRequestData;
import org.apache.kafka.common.message.RenewDelegationTokenResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TokenCommandsTest {
    private static final TokenSettings SETTINGS = new TokenSettings(Optional.of("key"), 1000, 100, 50);

    private final NodeAuthorizer onlyRoot = Authorizers.open(
            TestSettings.controller("authorizer.class.name=" + AuthorizerSettings.STANDARD, "super.users=User:root"),
            "cluster",
            Clock.SYSTEM,
            Runnable::run);
    private SecurityFixture state = new SecurityFixture(MetadataVersion.LATEST);
    private TokenCommands tokens = new TokenCommands(SETTINGS, new SplittableRandom(1));
    private final long start = state.wallMs;

    @BeforeEach
    void loadAcls() {
        onlyRoot.onImage(MetadataImage.EMPTY);
    }

    @Test
    void aTokenIsRenewedUpToItsLifetimeThenSwept() {
        var token = create(creation(renewedBy("User", "bob").setMaxLifetimeMs(150)));
        assertThat(token.expiryTimestampMs()).isEqualTo(start + 100);
        assertThat(token.maxTimestampMs()).isEqualTo(start + 150);

        state.wallMs += 10;
        assertThat(renew("bob", token.hmac(), 5000).expiryTimestampMs()).isEqualTo(start + 110);
        state.wallMs += 100;
        assertThat(renew("alice", token.hmac(), -1).expiryTimestampMs()).isEqualTo(start + 150);
        assertThat(TokenCommands.sweep(state.head())).isEmpty();

        state.wallMs = start + 151;
        assertThat(renew("alice", token.hmac(), -1).errorCode()).isEqualTo(Errors.DELEGATION_TOKEN_EXPIRED.code());
        assertThat(expire("alice", token.hmac(), 10).errorCode()).isEqualTo(Errors.DELEGATION_TOKEN_EXPIRED.code());
        assertThat(TokenCommands.sweep(state.head())).containsExactly(new RemoveDelegationTokenRecord(token.tokenId()));
    }

    @Test
    void onlyItsOwnerOrARenewerChangesAToken() {
        byte[] hmac = create(creation(renewedBy("User", "bob"))).hmac();

        assertThat(renew("eve", hmac, 1).errorCode()).isEqualTo(Errors.DELEGATION_TOKEN_OWNER_MISMATCH.code());
        assertThat(expire("eve", hmac, -1).errorCode()).isEqualTo(Errors.DELEGATION_TOKEN_OWNER_MISMATCH.code());
        assertThat(expire("bob", hmac, Long.MAX_VALUE).expiryTimestampMs()).isEqualTo(start + 1000);
        assertThat(expire("bob", hmac, -1).expiryTimestampMs()).isEqualTo(start);
        assertThat(renew("alice", hmac, 1).errorCode()).isEqualTo(Errors.DELEGATION_TOKEN_NOT_FOUND.code());
    }

    @Test
    void aTokenThatWasRolledBackIsNotFound() {
        MetadataImage before = state.image;
        byte[] hmac = create(creation(new CreateDelegationTokenRequestData())).hmac();
        assertThat(renew("alice", hmac, 1).errorCode()).isZero();

        state.image = before;

        assertThat(renew("alice", hmac, 1).errorCode()).isEqualTo(Errors.DELEGATION_TOKEN_NOT_FOUND.code());
    }

    @Test
    void aTokenForSomeoneElseNeedsPermission() {
        var forBob = new CreateDelegationTokenRequestData()
                .setOwnerPrincipalType("User")
                .setOwnerPrincipalName("bob");

        assertThat(errorOf(creation(forBob))).isEqualTo(Errors.DELEGATION_TOKEN_AUTHORIZATION_FAILED);
        var token = create(creation(forBob).from("root"));
        assertThat(List.of(token.principalName(), token.tokenRequesterPrincipalName()))
                .containsExactly("bob", "root");
    }

    @Test
    void anOwnerOfAnotherTypeCannotStandInForAUser() {
        var disguised = new CreateDelegationTokenRequestData()
                .setOwnerPrincipalType("Group")
                .setOwnerPrincipalName("bob");

        assertThat(errorOf(creation(disguised).from("root"))).isEqualTo(Errors.INVALID_PRINCIPAL_TYPE);
    }

    @Test
    void theCallerMustHaveLoggedInWithoutAToken() {
        var request = new CreateDelegationTokenRequestData();
        Caller plaintext = TestCall.caller("alice", SecurityProtocol.PLAINTEXT);
        Caller byToken = TestCall.caller("alice", SecurityProtocol.SASL_SSL);
        byToken.principal().tokenAuthenticated(true);

        assertThat(Stream.of(
                                creation(request).from(plaintext),
                                creation(request).from(TestCall.caller("ANONYMOUS", SecurityProtocol.SSL)),
                                creation(request).from(byToken),
                                creation(request).from(byToken).forwarded())
                        .map(this::errorOf))
                .containsOnly(Errors.DELEGATION_TOKEN_REQUEST_NOT_ALLOWED);
        assertThat(errorOf(creation(request).from(plaintext).forwarded().atVersion(1)))
                .isEqualTo(Errors.NONE);
    }

    @Test
    void otherRefusals() {
        assertThat(errorOf(creation(renewedBy("Group", "admins")))).isEqualTo(Errors.INVALID_PRINCIPAL_TYPE);
        assertThat(errorOf(creation(renewedBy("User", "x".repeat(TokenCommands.MAX_RENEWER_CHARACTERS)))))
                .isEqualTo(Errors.INVALID_REQUEST);
        state = new SecurityFixture(MetadataVersion.V3_6_IV1);
        assertThat(errorOf(creation(new CreateDelegationTokenRequestData()))).isEqualTo(Errors.UNSUPPORTED_VERSION);
        tokens = new TokenCommands(new TokenSettings(Optional.empty(), 1, 1, 1), new SplittableRandom(1));
        assertThat(errorOf(creation(new CreateDelegationTokenRequestData())))
                .isEqualTo(Errors.DELEGATION_TOKEN_AUTH_DISABLED);
    }

    @Test
    void aListingShowsOnlyWhatTheCallerMaySee() {
        byte[] hmac = create(creation(renewedBy("User", "bob"))).hmac();
        create(creation(new CreateDelegationTokenRequestData()).from("carol"));

        assertThat(describe("bob", null))
                .singleElement()
                .satisfies(token -> assertThat(token.hmac()).isEqualTo(hmac));
        assertThat(describe("eve", null)).isEmpty();
        assertThat(describe("root", null)).hasSize(2);
        assertThat(describe("root", List.of())).isEmpty();
        assertThat(describe(
                        "root",
                        List.of(new DescribeDelegationTokenOwner()
                                .setPrincipalType("User")
                                .setPrincipalName("carol"))))
                .hasSize(1);
    }

    private static CreateDelegationTokenRequestData renewedBy(String type, String name) {
        return new CreateDelegationTokenRequestData()
                .setRenewers(
                        List.of(new CreatableRenewers().setPrincipalType(type).setPrincipalName(name)));
    }

    private TestCall<CreateDelegationTokenRequestData, CreateDelegationTokenResponseData> creation(
            CreateDelegationTokenRequestData request) {
        return new TestCall<>(Apis.CREATE_DELEGATION_TOKEN, request).under(onlyRoot);
    }

    private CreateDelegationTokenResponseData create(
            TestCall<CreateDelegationTokenRequestData, CreateDelegationTokenResponseData> call) {
        return state.write(tokens::create, call);
    }

    private Errors errorOf(TestCall<CreateDelegationTokenRequestData, CreateDelegationTokenResponseData> call) {
        return Errors.forCode(create(call).errorCode());
    }

    private RenewDelegationTokenResponseData renew(String user, byte[] hmac, long periodMs) {
        return state.write(
                tokens::renew,
                new TestCall<>(
                                Apis.RENEW_DELEGATION_TOKEN,
                                new RenewDelegationTokenRequestData()
                                        .setHmac(hmac)
                                        .setRenewPeriodMs(periodMs))
                        .from(user));
    }

    private ExpireDelegationTokenResponseData expire(String user, byte[] hmac, long periodMs) {
        return state.write(
                tokens::expire,
                new TestCall<>(
                                Apis.EXPIRE_DELEGATION_TOKEN,
                                new ExpireDelegationTokenRequestData()
                                        .setHmac(hmac)
                                        .setExpiryTimePeriodMs(periodMs))
                        .from(user));
    }

    private List<DescribedDelegationToken> describe(String user, List<DescribeDelegationTokenOwner> owners) {
        var call = new TestCall<>(
                Apis.DESCRIBE_DELEGATION_TOKEN, new DescribeDelegationTokenRequestData().setOwners(owners));
        return state.read(
                        new DescribeDelegationTokens(SETTINGS),
                        call.from(user).under(onlyRoot).atVersion(1))
                .tokens();
    }
}
