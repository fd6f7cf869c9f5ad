package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData.AlterUserScramCredentialsResult;

final class AlterUserScramCredentialsApi
        extends Api<AlterUserScramCredentialsRequestData, AlterUserScramCredentialsResponseData> {
    AlterUserScramCredentialsApi() {
        super(51, "AlterUserScramCredentials", new Versions(0, 0, 0), Access.CLUSTER_ALTER, Trait.FORWARDED_WRITE);
    }

    @Override
    protected AlterUserScramCredentialsResponseData refuse(
            AlterUserScramCredentialsRequestData request, Refusal refusal) {
        Set<String> users = new TreeSet<>(each(request.deletions(), deletion -> deletion.name()));
        users.addAll(each(request.upsertions(), upsertion -> upsertion.name()));
        return new AlterUserScramCredentialsResponseData()
                .setResults(each(
                        users,
                        user -> new AlterUserScramCredentialsResult()
                                .setUser(user)
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.nextMessage())));
    }

    @Override
    protected long countItems(AlterUserScramCredentialsRequestData request) {
        return request.deletions().size() + (long) request.upsertions().size();
    }
}
