package dev.quorate.node.catalog.credential;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.ScramCredentials;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.protocol.AnswerBudget;
import dev.quorate.node.protocol.api.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData.UserName;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.CredentialInfo;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.DescribeUserScramCredentialsResult;
import org.apache.kafka.common.protocol.Errors;

/** Lists users' SCRAM mechanisms and iteration counts, never their keys. */
public final class DescribeScramCredentials
        implements Query<DescribeUserScramCredentialsRequestData, DescribeUserScramCredentialsResponseData> {
    private static final List<Byte> MECHANISMS =
            List.of(UserScramCredentialRecord.SHA_256, UserScramCredentialRecord.SHA_512);

    @Override
    public DescribeUserScramCredentialsResponseData answer(
            MetadataImage image, Request<DescribeUserScramCredentialsRequestData> request) {
        Map<String, DescribeUserScramCredentialsResult> results = new LinkedHashMap<>();
        List<UserName> users = request.data().users();
        if (users == null || users.isEmpty()) {
            var budget = new AnswerBudget();
            for (UserScramCredentialRecord credential : image.scram().all()) {
                budget.spend(1);
                budget.spendOnText(credential.name());
                results.computeIfAbsent(credential.name(), user -> describe(image.scram(), user));
            }
        } else {
            for (UserName user : users) {
                String name = user.name();
                results.put(
                        name,
                        results.containsKey(name)
                                ? failure(
                                        name,
                                        Errors.DUPLICATE_RESOURCE,
                                        "The request names this user twice. Name each one once.")
                                : describe(image.scram(), name));
            }
        }
        return new DescribeUserScramCredentialsResponseData().setResults(new ArrayList<>(results.values()));
    }

    private static DescribeUserScramCredentialsResult describe(ScramCredentials credentials, String user) {
        DescribeUserScramCredentialsResult result = new DescribeUserScramCredentialsResult().setUser(user);
        for (byte mechanism : MECHANISMS) {
            UserScramCredentialRecord credential = credentials.get(user, mechanism);
            if (credential != null) {
                result.credentialInfos()
                        .add(new CredentialInfo().setMechanism(mechanism).setIterations(credential.iterations()));
            }
        }
        return result.credentialInfos().isEmpty()
                ? failure(user, Errors.RESOURCE_NOT_FOUND, "This user has no SCRAM credential.")
                : result;
    }

    private static DescribeUserScramCredentialsResult failure(String user, Errors error, String message) {
        return new DescribeUserScramCredentialsResult()
                .setUser(user)
                .setErrorCode(error.code())
                .setErrorMessage(message);
    }
}
