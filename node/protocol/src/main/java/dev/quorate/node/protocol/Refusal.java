package dev.quorate.node.protocol;

import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.apache.kafka.common.message.AllocateProducerIdsResponseData;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.AssignReplicasToDirsResponseData;
import org.apache.kafka.common.message.BeginQuorumEpochResponseData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;
import org.apache.kafka.common.message.ControllerRegistrationResponseData;
import org.apache.kafka.common.message.CreateDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.EndQuorumEpochResponseData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.message.ExpireDelegationTokenResponseData;
import org.apache.kafka.common.message.FetchSnapshotResponseData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ListConfigResourcesResponseData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.RemoveRaftVoterResponseData;
import org.apache.kafka.common.message.RenewDelegationTokenResponseData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.message.UnregisterBrokerResponseData;
import org.apache.kafka.common.message.UnregisterControllerResponseData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;
import org.apache.kafka.common.message.UpdateRaftVoterResponseData;
import org.apache.kafka.common.message.VoteResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.jspecify.annotations.Nullable;

/** Builds the response that fails a whole request. Errors that a response reports by item are in {@link ItemRefusals}. */
final class Refusal {
    /** Past this many items the message is left out, so that a refusal is not many times the size of its request. */
    private static final int MAX_MESSAGES = 1000;

    private static final int UNKNOWN = -1;

    private final short version;
    private final short code;
    private final @Nullable String message;
    private int messagesGiven;

    Refusal(short version, Errors error, @Nullable String message) {
        this.version = version;
        this.code = error.code();
        this.message = message;
    }

    short version() {
        return version;
    }

    short code() {
        return code;
    }

    @Nullable
    String nextMessage() {
        return messagesGiven++ < MAX_MESSAGES ? message : null;
    }

    ApiMessage of(String apiName, ApiMessage request) {
        return switch (apiName) {
            case "SaslHandshake" -> new SaslHandshakeResponseData().setErrorCode(code);
            case "ApiVersions" -> new ApiVersionsResponseData().setErrorCode(code);
            case "Envelope" -> new EnvelopeResponseData().setErrorCode(code);
            case "Vote" -> new VoteResponseData().setErrorCode(code);
            case "BeginQuorumEpoch" -> new BeginQuorumEpochResponseData().setErrorCode(code);
            case "EndQuorumEpoch" -> new EndQuorumEpochResponseData().setErrorCode(code);
            case "FetchSnapshot" -> new FetchSnapshotResponseData().setErrorCode(code);
            case "UpdateRaftVoter" -> new UpdateRaftVoterResponseData().setErrorCode(code);
            case "AlterPartition" -> new AlterPartitionResponseData().setErrorCode(code);
            case "BrokerRegistration" -> new BrokerRegistrationResponseData().setErrorCode(code);
            case "BrokerHeartbeat" -> new BrokerHeartbeatResponseData().setErrorCode(code);
            case "AllocateProducerIds" -> new AllocateProducerIdsResponseData().setErrorCode(code);
            case "AssignReplicasToDirs" -> new AssignReplicasToDirsResponseData().setErrorCode(code);
            case "RenewDelegationToken" -> new RenewDelegationTokenResponseData().setErrorCode(code);
            case "ExpireDelegationToken" -> new ExpireDelegationTokenResponseData().setErrorCode(code);
            case "DescribeDelegationToken" -> new DescribeDelegationTokenResponseData().setErrorCode(code);
            case "ListConfigResources" -> new ListConfigResourcesResponseData().setErrorCode(code);
            case "SaslAuthenticate" ->
                new SaslAuthenticateResponseData().setErrorCode(code).setErrorMessage(message);
            case "DescribeCluster" ->
                new DescribeClusterResponseData().setErrorCode(code).setErrorMessage(message);
            case "DescribeQuorum" ->
                new DescribeQuorumResponseData().setErrorCode(code).setErrorMessage(message);
            case "AddRaftVoter" ->
                new AddRaftVoterResponseData().setErrorCode(code).setErrorMessage(message);
            case "RemoveRaftVoter" ->
                new RemoveRaftVoterResponseData().setErrorCode(code).setErrorMessage(message);
            case "UnregisterBroker" ->
                new UnregisterBrokerResponseData().setErrorCode(code).setErrorMessage(message);
            case "ControllerRegistration" ->
                new ControllerRegistrationResponseData().setErrorCode(code).setErrorMessage(message);
            case "UnregisterController" ->
                new UnregisterControllerResponseData().setErrorCode(code).setErrorMessage(message);
            case "ListPartitionReassignments" ->
                new ListPartitionReassignmentsResponseData().setErrorCode(code).setErrorMessage(message);
            case "UpdateFeatures" ->
                new UpdateFeaturesResponseData().setErrorCode(code).setErrorMessage(message);
            case "DescribeAcls" ->
                new DescribeAclsResponseData().setErrorCode(code).setErrorMessage(message);
            case "DescribeClientQuotas" ->
                new DescribeClientQuotasResponseData()
                        .setErrorCode(code)
                        .setErrorMessage(message)
                        .setEntries(null);
            case "InitProducerId" ->
                new InitProducerIdResponseData().setErrorCode(code).setProducerEpoch((short) UNKNOWN);
            case "CreateDelegationToken" -> noToken();
            default -> new ItemRefusals(this).of(apiName, request);
        };
    }

    private ApiMessage noToken() {
        KafkaPrincipal nobody = KafkaPrincipal.ANONYMOUS;
        var response = new CreateDelegationTokenResponseData()
                .setErrorCode(code)
                .setPrincipalType(nobody.getPrincipalType())
                .setPrincipalName(nobody.getName())
                .setIssueTimestampMs(UNKNOWN)
                .setExpiryTimestampMs(UNKNOWN)
                .setMaxTimestampMs(UNKNOWN);
        if (version >= 3) {
            response.setTokenRequesterPrincipalType(nobody.getPrincipalType())
                    .setTokenRequesterPrincipalName(nobody.getName());
        }
        return response;
    }
}
