package dev.quorate.system.differential;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.ExpireDelegationTokenRequestData;
import org.apache.kafka.common.message.RenewDelegationTokenRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.token.delegation.TokenInformation;
import org.apache.kafka.metadata.DelegationTokenData;
import org.apache.kafka.metadata.authorizer.StandardAcl;

/** Requests about ACLs, SCRAM credentials and delegation tokens. The ACLs govern the test's own forwarded requests. */
final class SecurityRequests {
    static final List<String> USERS = List.of("alice", "bob");

    private static final long DAY_MS = TimeUnit.DAYS.toMillis(1);
    private static final byte ANY = 1;

    private SecurityRequests() {}

    static ApiMessage aclCreation(Draw draw) {
        return new CreateAclsRequestData().setCreations(draw.few(() -> {
            StandardAcl acl = draw.percent(10) ? existingAcl(draw) : newAcl(draw);
            return new CreateAclsRequestData.AclCreation()
                    .setResourceType(draw.percent(2) ? ANY : acl.resourceType().code())
                    .setResourceName(draw.mostly(acl.resourceName(), "", "other"))
                    .setResourcePatternType(
                            draw.percent(2)
                                    ? draw.oneOf(ANY, (byte) 2)
                                    : acl.patternType().code())
                    .setPrincipal(draw.mostly(acl.principal(), "alice", ""))
                    .setHost(draw.mostly(acl.host(), "10.0.0.0/99", "a.invalid", ""))
                    .setOperation(
                            draw.percent(2)
                                    ? draw.oneOf(ANY, (byte) 99)
                                    : acl.operation().code())
                    .setPermissionType(
                            draw.percent(2) ? ANY : acl.permissionType().code());
        }));
    }

    static ApiMessage aclDeletion(Draw draw) {
        return new DeleteAclsRequestData().setFilters(draw.few(() -> filter(draw)));
    }

    static ApiMessage aclDescription(Draw draw) {
        var filter = filter(draw);
        return new DescribeAclsRequestData()
                .setResourceTypeFilter(filter.resourceTypeFilter())
                .setResourceNameFilter(filter.resourceNameFilter())
                .setPatternTypeFilter(filter.patternTypeFilter())
                .setPrincipalFilter(filter.principalFilter())
                .setHostFilter(filter.hostFilter())
                .setOperation(draw.percent(15) ? 0 : filter.operation())
                .setPermissionType(filter.permissionType());
    }

    static ApiMessage scram(Draw draw) {
        Supplier<String> user = () -> draw.mostly(draw.oneOf("alice", "bob", "carol"), "");
        Supplier<Byte> mechanism = () -> (byte) (int) draw.mostly(draw.between(1, 2), 0, 9);
        return new AlterUserScramCredentialsRequestData()
                .setDeletions(draw.times(
                        draw.oneOf(0, 0, 1, 2),
                        () -> new AlterUserScramCredentialsRequestData.ScramCredentialDeletion()
                                .setName(user.get())
                                .setMechanism(mechanism.get())))
                .setUpsertions(draw.times(
                        draw.oneOf(0, 1, 1, 2),
                        () -> new AlterUserScramCredentialsRequestData.ScramCredentialUpsertion()
                                .setName(user.get())
                                .setMechanism(mechanism.get())
                                .setIterations(draw.mostly(draw.oneOf(4096, 16_384), 4095, 16_385))
                                .setSalt(bytes(draw.anyLong()))
                                .setSaltedPassword(bytes(draw.anyLong()))));
    }

    static ApiMessage tokenCreation(Draw draw) {
        var request =
                new CreateDelegationTokenRequestData().setMaxLifetimeMs(draw.oneOf(-1L, 0L, 3 * DAY_MS, 30 * DAY_MS));
        if (draw.version() >= 3 && draw.percent(30)) {
            request.setOwnerPrincipalType("User").setOwnerPrincipalName(draw.among(USERS));
        }
        // The first renewer's name tells tokens apart on both controllers, whose token ids differ.
        for (String renewer : List.of("token" + draw.anyLong(), draw.among(USERS))) {
            request.renewers()
                    .add(new CreateDelegationTokenRequestData.CreatableRenewers()
                            .setPrincipalType(draw.mostly("User", "Group"))
                            .setPrincipalName(renewer));
        }
        return request;
    }

    static ApiMessage tokenRenewal(Draw draw) {
        return new RenewDelegationTokenRequestData()
                .setHmac(existingHmac(draw))
                .setRenewPeriodMs(draw.oneOf(-1L, DAY_MS, 2 * DAY_MS, 30 * DAY_MS));
    }

    static ApiMessage tokenExpiry(Draw draw) {
        return new ExpireDelegationTokenRequestData()
                .setHmac(existingHmac(draw))
                .setExpiryTimePeriodMs(draw.oneOf(-1L, -1L, -1L, 2 * DAY_MS, 30 * DAY_MS));
    }

    private static StandardAcl newAcl(Draw draw) {
        ResourceType type = draw.oneOf(
                ResourceType.TOPIC,
                ResourceType.TOPIC,
                ResourceType.TOPIC,
                ResourceType.CLUSTER,
                ResourceType.GROUP,
                ResourceType.USER);
        String name = switch (type) {
            case CLUSTER -> "kafka-cluster";
            case GROUP -> "g";
            case USER -> "User:" + draw.among(USERS);
            default -> draw.percent(15) ? "*" : draw.among(Draw.TOPICS);
        };
        return new StandardAcl(
                type,
                name,
                draw.percent(25) ? PatternType.PREFIXED : PatternType.LITERAL,
                "User:" + draw.oneOf("alice", "bob", "*"),
                draw.oneOf("*", "*", "*", "10.0.0.1", "10.0.0.2", "10.0.0.0/8"),
                AclOperation.fromCode((byte) (draw.percent(30) ? 2 : draw.between(3, 14))),
                draw.percent(25) ? AclPermissionType.DENY : AclPermissionType.ALLOW);
    }

    private static StandardAcl existingAcl(Draw draw) {
        List<StandardAcl> acls = draw.image().acls().acls().values().stream()
                .sorted(Comparator.comparing(StandardAcl::toString))
                .toList();
        return acls.isEmpty() ? newAcl(draw) : draw.among(acls);
    }

    private static DeleteAclsRequestData.DeleteAclsFilter filter(Draw draw) {
        StandardAcl acl = draw.percent(20) ? newAcl(draw) : existingAcl(draw);
        return new DeleteAclsRequestData.DeleteAclsFilter()
                .setResourceTypeFilter(
                        draw.percent(25) ? ANY : acl.resourceType().code())
                .setResourceNameFilter(draw.percent(25) ? null : draw.mostly(acl.resourceName(), "abc"))
                .setPatternTypeFilter(
                        draw.percent(40)
                                ? draw.oneOf(ANY, PatternType.MATCH.code())
                                : acl.patternType().code())
                .setPrincipalFilter(draw.percent(25) ? null : acl.principal())
                .setHostFilter(draw.percent(25) ? null : acl.host())
                .setOperation(draw.percent(25) ? ANY : acl.operation().code())
                .setPermissionType(
                        draw.percent(25)
                                ? ANY
                                : draw.mostly(acl.permissionType().code(), (byte) 9));
    }

    private static byte[] existingHmac(Draw draw) {
        List<String> ids = draw.image().delegationTokens().tokens().values().stream()
                .map(DelegationTokenData::tokenInformation)
                .sorted(Comparator.comparing(token -> token.renewersAsString().toString()))
                .map(TokenInformation::tokenId)
                .toList();
        String id = ids.isEmpty() || draw.percent(10) ? "unknown" : draw.among(ids);
        try {
            Mac mac = Mac.getInstance("HmacSHA512");
            mac.init(new SecretKeySpec(Contestant.TOKEN_SECRET.getBytes(StandardCharsets.UTF_8), mac.getAlgorithm()));
            return mac.doFinal(id.getBytes(StandardCharsets.UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] bytes(long value) {
        return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    }
}
