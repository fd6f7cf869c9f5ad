package dev.quorate.controller.credential;

import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RemoveDelegationTokenRecord;
import dev.quorate.node.catalog.acl.AclRules;
import dev.quorate.node.catalog.credential.TokenAccess;
import dev.quorate.node.catalog.credential.TokenHmac;
import dev.quorate.node.foundation.settings.TokenSettings;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData.CreatableRenewers;
import org.apache.kafka.common.message.CreateDelegationTokenResponseData;
import org.apache.kafka.common.message.ExpireDelegationTokenRequestData;
import org.apache.kafka.common.message.ExpireDelegationTokenResponseData;
import org.apache.kafka.common.message.RenewDelegationTokenRequestData;
import org.apache.kafka.common.message.RenewDelegationTokenResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.jspecify.annotations.Nullable;

/** The life of a delegation token. These replies have no room for a message, only for a code. */
public final class TokenCommands {
    /** Keeps any record far below the size of a batch. */
    static final int MAX_RENEWER_CHARACTERS = 100_000;

    private static final int MAX_SWEPT_AT_ONCE = 1_000;

    private final TokenSettings settings;
    private final RandomGenerator random;

    /** Null while tokens are turned off. */
    private final @Nullable TokenIndex index;

    public TokenCommands(TokenSettings settings, RandomGenerator random) {
        this.settings = settings;
        this.random = random;
        this.index = settings.secretKey().isPresent()
                ? new TokenIndex(new TokenHmac(settings.secretKey().get()))
                : null;
    }

    public Decision<CreateDelegationTokenResponseData> create(
            Head head, Request<CreateDelegationTokenRequestData> request) {
        KafkaPrincipal requester = request.caller().principal();
        KafkaPrincipal owner = ownerOf(request);
        CreateDelegationTokenResponseData response = new CreateDelegationTokenResponseData()
                .setPrincipalType(owner.getPrincipalType())
                .setPrincipalName(owner.getName());
        if (request.version() >= TokenAccess.VERSION_WITH_REQUESTER) {
            response.setTokenRequesterPrincipalType(requester.getPrincipalType())
                    .setTokenRequesterPrincipalName(requester.getName());
        }
        requireAccess(request);
        String ownerName = AclRules.nameOf(owner);
        if (!ownerName.equals(AclRules.nameOf(requester))
                && !request.permissions().allows(AclOperation.CREATE_TOKENS, ResourceType.USER, ownerName)) {
            throw Errors.DELEGATION_TOKEN_AUTHORIZATION_FAILED.exception();
        }
        TokenIndex tokens = enabledIndex(head);
        long now = head.wallMs();
        long max = after(now, atMost(request.data().maxLifetimeMs(), settings.maxLifetimeMs()));
        long expiry = Math.min(max, after(now, settings.expiryTimeMs()));
        String id = Uuids.text(Uuids.random(random));
        MetadataRecord token = new DelegationTokenRecord(
                id, ownerName, AclRules.nameOf(requester), renewersOf(request.data()), now, max, expiry);
        return Decision.of(
                List.of(token),
                response.setTokenId(id)
                        .setHmac(tokens.hmacOf(id))
                        .setIssueTimestampMs(now)
                        .setExpiryTimestampMs(expiry)
                        .setMaxTimestampMs(max));
    }

    public Decision<RenewDelegationTokenResponseData> renew(
            Head head, Request<RenewDelegationTokenRequestData> request) {
        DelegationTokenRecord token = find(head, request, request.data().hmac());
        requireAlive(token, head);
        requireOwnerOrRenewer(token, request);
        DelegationTokenRecord renewed =
                expiringIn(token, atMost(request.data().renewPeriodMs(), settings.expiryTimeMs()), head);
        return Decision.of(
                List.of(renewed),
                new RenewDelegationTokenResponseData().setExpiryTimestampMs(renewed.expirationTimestamp()));
    }

    /** A negative period deletes the token at once. */
    public Decision<ExpireDelegationTokenResponseData> expire(
            Head head, Request<ExpireDelegationTokenRequestData> request) {
        DelegationTokenRecord token = find(head, request, request.data().hmac());
        requireOwnerOrRenewer(token, request);
        ExpireDelegationTokenResponseData response = new ExpireDelegationTokenResponseData();
        if (request.data().expiryTimePeriodMs() < 0) {
            return Decision.of(
                    List.of(new RemoveDelegationTokenRecord(token.tokenId())),
                    response.setExpiryTimestampMs(head.wallMs()));
        }
        requireAlive(token, head);
        DelegationTokenRecord changed = expiringIn(token, request.data().expiryTimePeriodMs(), head);
        return Decision.of(List.of(changed), response.setExpiryTimestampMs(changed.expirationTimestamp()));
    }

    /** Deletes some of the tokens that have expired. As a task it runs again until none is left. */
    public static List<MetadataRecord> sweep(Head head) {
        List<MetadataRecord> records = new ArrayList<>();
        for (DelegationTokenRecord token : head.image().tokens().all()) {
            if (records.size() == MAX_SWEPT_AT_ONCE) {
                break;
            }
            if (hasExpired(token, head)) {
                records.add(new RemoveDelegationTokenRecord(token.tokenId()));
            }
        }
        return records;
    }

    private static KafkaPrincipal ownerOf(Request<CreateDelegationTokenRequestData> request) {
        String type = request.data().ownerPrincipalType();
        String name = request.data().ownerPrincipalName();
        if (name == null || name.isEmpty()) {
            return request.caller().principal();
        }
        if (type == null) {
            throw Errors.INVALID_PRINCIPAL_TYPE.exception();
        }
        // A login by token keeps only the owner's name, so another type would get round the ACLs on that user.
        if (!type.equals(KafkaPrincipal.USER_TYPE)
                && !type.equals(request.caller().principal().getPrincipalType())) {
            throw Errors.INVALID_PRINCIPAL_TYPE.exception();
        }
        return new KafkaPrincipal(type, name);
    }

    private static List<String> renewersOf(CreateDelegationTokenRequestData request) {
        List<String> renewers = new ArrayList<>();
        int characters = 0;
        for (CreatableRenewers renewer : request.renewers()) {
            if (!renewer.principalType().equals(KafkaPrincipal.USER_TYPE)) {
                throw Errors.INVALID_PRINCIPAL_TYPE.exception();
            }
            String name = renewer.principalType() + ":" + renewer.principalName();
            characters += name.length();
            if (characters > MAX_RENEWER_CHARACTERS) {
                throw Errors.INVALID_REQUEST.exception();
            }
            renewers.add(name);
        }
        return List.copyOf(renewers);
    }

    private DelegationTokenRecord find(Head head, Request<?> request, byte[] hmac) {
        requireAccess(request);
        DelegationTokenRecord token = enabledIndex(head).find(head.image().tokens(), hmac);
        if (token == null) {
            throw Errors.DELEGATION_TOKEN_NOT_FOUND.exception();
        }
        return token;
    }

    private TokenIndex enabledIndex(Head head) {
        if (index == null) {
            throw Errors.DELEGATION_TOKEN_AUTH_DISABLED.exception();
        }
        if (!head.image().metadataVersion().hasDelegationTokens()) {
            throw Errors.UNSUPPORTED_VERSION.exception();
        }
        return index;
    }

    private static void requireAccess(Request<?> request) {
        if (!TokenAccess.allows(request)) {
            throw Errors.DELEGATION_TOKEN_REQUEST_NOT_ALLOWED.exception();
        }
    }

    private static void requireOwnerOrRenewer(DelegationTokenRecord token, Request<?> request) {
        String caller = AclRules.nameOf(request.caller().principal());
        if (!token.owner().equals(caller) && !token.renewers().contains(caller)) {
            throw Errors.DELEGATION_TOKEN_OWNER_MISMATCH.exception();
        }
    }

    private static void requireAlive(DelegationTokenRecord token, Head head) {
        if (hasExpired(token, head)) {
            throw Errors.DELEGATION_TOKEN_EXPIRED.exception();
        }
    }

    private static boolean hasExpired(DelegationTokenRecord token, Head head) {
        return Math.min(token.maxTimestamp(), token.expirationTimestamp()) < head.wallMs();
    }

    private static DelegationTokenRecord expiringIn(DelegationTokenRecord token, long periodMs, Head head) {
        return new DelegationTokenRecord(
                token.tokenId(),
                token.owner(),
                token.requester(),
                token.renewers(),
                token.issueTimestamp(),
                token.maxTimestamp(),
                Math.min(token.maxTimestamp(), after(head.wallMs(), periodMs)));
    }

    /** A request that gives no positive period gets the limit. */
    private static long atMost(long requestedMs, long limitMs) {
        return requestedMs > 0 ? Math.min(requestedMs, limitMs) : limitMs;
    }

    private static long after(long nowMs, long periodMs) {
        return nowMs + Math.min(periodMs, Long.MAX_VALUE - nowMs);
    }
}
