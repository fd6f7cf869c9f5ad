package dev.quorate.node.catalog.credential;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.catalog.acl.AclRules;
import dev.quorate.node.foundation.settings.TokenSettings;
import dev.quorate.node.protocol.AnswerBudget;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.Permissions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.DescribeDelegationTokenRequestData;
import org.apache.kafka.common.message.DescribeDelegationTokenRequestData.DescribeDelegationTokenOwner;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData.DescribedDelegationToken;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData.DescribedDelegationTokenRenewer;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.utils.internals.SecurityUtils;
import org.jspecify.annotations.Nullable;

/** Lists the tokens that the caller owns, asked for, renews or may describe, with their secrets. */
public final class DescribeDelegationTokens
        implements Query<DescribeDelegationTokenRequestData, DescribeDelegationTokenResponseData> {
    private final Optional<TokenHmac> hmac;

    public DescribeDelegationTokens(TokenSettings settings) {
        hmac = settings.secretKey().map(TokenHmac::new);
    }

    @Override
    public DescribeDelegationTokenResponseData answer(
            MetadataImage image, Request<DescribeDelegationTokenRequestData> request) {
        DescribeDelegationTokenResponseData response = new DescribeDelegationTokenResponseData();
        if (!TokenAccess.allows(request)) {
            return response.setErrorCode(Errors.DELEGATION_TOKEN_REQUEST_NOT_ALLOWED.code());
        }
        if (hmac.isEmpty()) {
            return response.setErrorCode(Errors.DELEGATION_TOKEN_AUTH_DISABLED.code());
        }
        Predicate<String> asked = askedFor(request.data().owners());
        Predicate<String> isCaller = AclRules.nameOf(request.caller().principal())::equals;
        var budget = new AnswerBudget();
        for (DelegationTokenRecord token : image.tokens().all()) {
            if (involves(token, asked) && (involves(token, isCaller) || mayDescribe(token, request.permissions()))) {
                budget.spend(3 + token.renewers().size());
                response.tokens()
                        .add(describe(token, request.version())
                                .setHmac(hmac.get().of(token.tokenId())));
            }
        }
        return response;
    }

    private static Predicate<String> askedFor(@Nullable List<DescribeDelegationTokenOwner> owners) {
        if (owners == null) {
            return principal -> true;
        }
        Set<String> names = new HashSet<>();
        for (DescribeDelegationTokenOwner owner : owners) {
            names.add(owner.principalType() + ":" + owner.principalName());
        }
        return names::contains;
    }

    private static boolean involves(DelegationTokenRecord token, Predicate<String> principal) {
        return principal.test(token.owner())
                || principal.test(token.requester())
                || token.renewers().stream().anyMatch(principal);
    }

    private static boolean mayDescribe(DelegationTokenRecord token, Permissions permissions) {
        return permissions.allowsSilently(AclOperation.DESCRIBE, ResourceType.DELEGATION_TOKEN, token.tokenId())
                || permissions.allowsSilently(AclOperation.DESCRIBE_TOKENS, ResourceType.USER, token.owner());
    }

    private static DescribedDelegationToken describe(DelegationTokenRecord token, short version) {
        KafkaPrincipal owner = SecurityUtils.parseKafkaPrincipal(token.owner());
        DescribedDelegationToken described = new DescribedDelegationToken()
                .setTokenId(token.tokenId())
                .setPrincipalType(owner.getPrincipalType())
                .setPrincipalName(owner.getName())
                .setIssueTimestamp(token.issueTimestamp())
                .setExpiryTimestamp(token.expirationTimestamp())
                .setMaxTimestamp(token.maxTimestamp());
        if (version >= TokenAccess.VERSION_WITH_REQUESTER) {
            KafkaPrincipal requester = SecurityUtils.parseKafkaPrincipal(token.requester());
            described
                    .setTokenRequesterPrincipalType(requester.getPrincipalType())
                    .setTokenRequesterPrincipalName(requester.getName());
        }
        for (String name : token.renewers()) {
            KafkaPrincipal renewer = SecurityUtils.parseKafkaPrincipal(name);
            described
                    .renewers()
                    .add(new DescribedDelegationTokenRenewer()
                            .setPrincipalType(renewer.getPrincipalType())
                            .setPrincipalName(renewer.getName()));
        }
        return described;
    }
}
