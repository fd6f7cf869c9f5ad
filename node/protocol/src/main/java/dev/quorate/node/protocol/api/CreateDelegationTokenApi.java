package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.CreateDelegationTokenResponseData;
import org.apache.kafka.common.security.auth.KafkaPrincipal;

final class CreateDelegationTokenApi extends Api<CreateDelegationTokenRequestData, CreateDelegationTokenResponseData> {
    private static final int FIRST_WITH_REQUESTER = 3;

    CreateDelegationTokenApi() {
        super(
                38,
                "CreateDelegationToken",
                new Versions(1, 3, 2),
                Access.PER_RESOURCE,
                Trait.FORWARDED_WRITE,
                Trait.NEEDS_FULL_LOGIN);
    }

    @Override
    protected CreateDelegationTokenResponseData refuse(CreateDelegationTokenRequestData request, Refusal refusal) {
        KafkaPrincipal nobody = KafkaPrincipal.ANONYMOUS;
        var response = new CreateDelegationTokenResponseData()
                .setErrorCode(refusal.code())
                .setPrincipalType(nobody.getPrincipalType())
                .setPrincipalName(nobody.getName())
                .setIssueTimestampMs(ABSENT)
                .setExpiryTimestampMs(ABSENT)
                .setMaxTimestampMs(ABSENT);
        if (refusal.version() >= FIRST_WITH_REQUESTER) {
            response.setTokenRequesterPrincipalType(nobody.getPrincipalType())
                    .setTokenRequesterPrincipalName(nobody.getName());
        }
        return response;
    }

    @Override
    protected long countItems(CreateDelegationTokenRequestData request) {
        return request.renewers().size();
    }
}
