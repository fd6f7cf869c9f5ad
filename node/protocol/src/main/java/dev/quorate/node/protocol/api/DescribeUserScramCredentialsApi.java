package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.DescribeUserScramCredentialsResult;

final class DescribeUserScramCredentialsApi
        extends Api<DescribeUserScramCredentialsRequestData, DescribeUserScramCredentialsResponseData> {
    DescribeUserScramCredentialsApi() {
        super(50, "DescribeUserScramCredentials", new Versions(0, 0, 0), Access.CLUSTER_DESCRIBE);
    }

    @Override
    protected DescribeUserScramCredentialsResponseData refuse(
            DescribeUserScramCredentialsRequestData request, Refusal refusal) {
        return super.refuse(request, refusal)
                .setResults(each(
                        request.users(),
                        user -> new DescribeUserScramCredentialsResult()
                                .setUser(user.name())
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.nextMessage())));
    }
}
