package dev.quorate.node.protocol;

import static dev.quorate.node.protocol.KafkaApi.NEVER_FLEXIBLE;
import static dev.quorate.node.protocol.KafkaApi.direct;
import static dev.quorate.node.protocol.KafkaApi.forwardable;

import org.apache.kafka.common.message.AddRaftVoterRequestData;
import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.apache.kafka.common.message.AllocateProducerIdsRequestData;
import org.apache.kafka.common.message.AllocateProducerIdsResponseData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.AssignReplicasToDirsRequestData;
import org.apache.kafka.common.message.AssignReplicasToDirsResponseData;
import org.apache.kafka.common.message.BeginQuorumEpochRequestData;
import org.apache.kafka.common.message.BeginQuorumEpochResponseData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;
import org.apache.kafka.common.message.ControllerRegistrationRequestData;
import org.apache.kafka.common.message.ControllerRegistrationResponseData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.CreateDelegationTokenResponseData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeDelegationTokenRequestData;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.EndQuorumEpochRequestData;
import org.apache.kafka.common.message.EndQuorumEpochResponseData;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.message.ExpireDelegationTokenRequestData;
import org.apache.kafka.common.message.ExpireDelegationTokenResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchSnapshotRequestData;
import org.apache.kafka.common.message.FetchSnapshotResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListConfigResourcesResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.RemoveRaftVoterRequestData;
import org.apache.kafka.common.message.RemoveRaftVoterResponseData;
import org.apache.kafka.common.message.RenewDelegationTokenRequestData;
import org.apache.kafka.common.message.RenewDelegationTokenResponseData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.message.UnregisterBrokerResponseData;
import org.apache.kafka.common.message.UnregisterControllerRequestData;
import org.apache.kafka.common.message.UnregisterControllerResponseData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;
import org.apache.kafka.common.message.UpdateRaftVoterRequestData;
import org.apache.kafka.common.message.UpdateRaftVoterResponseData;
import org.apache.kafka.common.message.VoteRequestData;
import org.apache.kafka.common.message.VoteResponseData;

/** Kafka's APIs that we speak. Each row: key, name, lowest version, highest version, first flexible version. */
public final class Apis {
    // Connections
    public static final Api<SaslHandshakeRequestData, SaslHandshakeResponseData> SASL_HANDSHAKE =
            direct(17, "SaslHandshake", 0, 1, NEVER_FLEXIBLE);
    public static final Api<ApiVersionsRequestData, ApiVersionsResponseData> API_VERSIONS =
            direct(18, "ApiVersions", 0, 5, 3);
    public static final Api<SaslAuthenticateRequestData, SaslAuthenticateResponseData> SASL_AUTHENTICATE =
            direct(36, "SaslAuthenticate", 0, 2, 2);
    public static final Api<EnvelopeRequestData, EnvelopeResponseData> ENVELOPE = direct(58, "Envelope", 0, 0, 0);
    public static final Api<DescribeClusterRequestData, DescribeClusterResponseData> DESCRIBE_CLUSTER =
            direct(60, "DescribeCluster", 0, 2, 0);

    // Raft
    public static final Api<FetchRequestData, FetchResponseData> FETCH = direct(1, "Fetch", 4, 18, 12);
    public static final Api<VoteRequestData, VoteResponseData> VOTE = direct(52, "Vote", 0, 2, 0);
    public static final Api<BeginQuorumEpochRequestData, BeginQuorumEpochResponseData> BEGIN_QUORUM_EPOCH =
            direct(53, "BeginQuorumEpoch", 0, 1, 1);
    public static final Api<EndQuorumEpochRequestData, EndQuorumEpochResponseData> END_QUORUM_EPOCH =
            direct(54, "EndQuorumEpoch", 0, 1, 1);
    public static final Api<DescribeQuorumRequestData, DescribeQuorumResponseData> DESCRIBE_QUORUM =
            forwardable(55, "DescribeQuorum", 0, 2, 0);
    public static final Api<FetchSnapshotRequestData, FetchSnapshotResponseData> FETCH_SNAPSHOT =
            direct(59, "FetchSnapshot", 0, 1, 0);
    public static final Api<AddRaftVoterRequestData, AddRaftVoterResponseData> ADD_RAFT_VOTER =
            forwardable(80, "AddRaftVoter", 0, 1, 0);
    public static final Api<RemoveRaftVoterRequestData, RemoveRaftVoterResponseData> REMOVE_RAFT_VOTER =
            forwardable(81, "RemoveRaftVoter", 0, 0, 0);
    public static final Api<UpdateRaftVoterRequestData, UpdateRaftVoterResponseData> UPDATE_RAFT_VOTER =
            direct(82, "UpdateRaftVoter", 0, 0, 0);

    // Nodes
    public static final Api<AlterPartitionRequestData, AlterPartitionResponseData> ALTER_PARTITION =
            direct(56, "AlterPartition", 2, 3, 0);
    public static final Api<BrokerRegistrationRequestData, BrokerRegistrationResponseData> BROKER_REGISTRATION =
            direct(62, "BrokerRegistration", 0, 4, 0);
    public static final Api<BrokerHeartbeatRequestData, BrokerHeartbeatResponseData> BROKER_HEARTBEAT =
            direct(63, "BrokerHeartbeat", 0, 2, 0);
    public static final Api<UnregisterBrokerRequestData, UnregisterBrokerResponseData> UNREGISTER_BROKER =
            forwardable(64, "UnregisterBroker", 0, 0, 0);
    public static final Api<AllocateProducerIdsRequestData, AllocateProducerIdsResponseData> ALLOCATE_PRODUCER_IDS =
            forwardable(67, "AllocateProducerIds", 0, 0, 0);
    public static final Api<ControllerRegistrationRequestData, ControllerRegistrationResponseData>
            CONTROLLER_REGISTRATION = direct(70, "ControllerRegistration", 0, 0, 0);
    public static final Api<AssignReplicasToDirsRequestData, AssignReplicasToDirsResponseData> ASSIGN_REPLICAS_TO_DIRS =
            direct(73, "AssignReplicasToDirs", 0, 0, 0);
    public static final Api<UnregisterControllerRequestData, UnregisterControllerResponseData> UNREGISTER_CONTROLLER =
            forwardable(94, "UnregisterController", 0, 0, 0);

    // Topics
    public static final Api<CreateTopicsRequestData, CreateTopicsResponseData> CREATE_TOPICS =
            forwardable(19, "CreateTopics", 2, 7, 5);
    public static final Api<DeleteTopicsRequestData, DeleteTopicsResponseData> DELETE_TOPICS =
            forwardable(20, "DeleteTopics", 1, 6, 4);
    public static final Api<CreatePartitionsRequestData, CreatePartitionsResponseData> CREATE_PARTITIONS =
            forwardable(37, "CreatePartitions", 0, 3, 2);
    public static final Api<ElectLeadersRequestData, ElectLeadersResponseData> ELECT_LEADERS =
            forwardable(43, "ElectLeaders", 0, 2, 2);
    public static final Api<AlterPartitionReassignmentsRequestData, AlterPartitionReassignmentsResponseData>
            ALTER_PARTITION_REASSIGNMENTS = forwardable(45, "AlterPartitionReassignments", 0, 1, 0);
    public static final Api<ListPartitionReassignmentsRequestData, ListPartitionReassignmentsResponseData>
            LIST_PARTITION_REASSIGNMENTS = forwardable(46, "ListPartitionReassignments", 0, 0, 0);

    // Settings
    public static final Api<DescribeConfigsRequestData, DescribeConfigsResponseData> DESCRIBE_CONFIGS =
            direct(32, "DescribeConfigs", 1, 4, 4);
    public static final Api<AlterConfigsRequestData, AlterConfigsResponseData> ALTER_CONFIGS =
            forwardable(33, "AlterConfigs", 0, 2, 2);
    public static final Api<IncrementalAlterConfigsRequestData, IncrementalAlterConfigsResponseData>
            INCREMENTAL_ALTER_CONFIGS = forwardable(44, "IncrementalAlterConfigs", 0, 1, 1);
    public static final Api<AlterClientQuotasRequestData, AlterClientQuotasResponseData> ALTER_CLIENT_QUOTAS =
            forwardable(49, "AlterClientQuotas", 0, 1, 1);
    public static final Api<UpdateFeaturesRequestData, UpdateFeaturesResponseData> UPDATE_FEATURES =
            forwardable(57, "UpdateFeatures", 0, 2, 0);

    // Security
    public static final Api<DescribeAclsRequestData, DescribeAclsResponseData> DESCRIBE_ACLS =
            direct(29, "DescribeAcls", 1, 3, 2);
    public static final Api<CreateAclsRequestData, CreateAclsResponseData> CREATE_ACLS =
            forwardable(30, "CreateAcls", 1, 3, 2);
    public static final Api<DeleteAclsRequestData, DeleteAclsResponseData> DELETE_ACLS =
            forwardable(31, "DeleteAcls", 1, 3, 2);
    public static final Api<CreateDelegationTokenRequestData, CreateDelegationTokenResponseData>
            CREATE_DELEGATION_TOKEN = forwardable(38, "CreateDelegationToken", 1, 3, 2);
    public static final Api<RenewDelegationTokenRequestData, RenewDelegationTokenResponseData> RENEW_DELEGATION_TOKEN =
            forwardable(39, "RenewDelegationToken", 1, 2, 2);
    public static final Api<ExpireDelegationTokenRequestData, ExpireDelegationTokenResponseData>
            EXPIRE_DELEGATION_TOKEN = forwardable(40, "ExpireDelegationToken", 1, 2, 2);
    public static final Api<DescribeDelegationTokenRequestData, DescribeDelegationTokenResponseData>
            DESCRIBE_DELEGATION_TOKEN = direct(41, "DescribeDelegationToken", 1, 3, 2);
    public static final Api<DescribeUserScramCredentialsRequestData, DescribeUserScramCredentialsResponseData>
            DESCRIBE_USER_SCRAM_CREDENTIALS = direct(50, "DescribeUserScramCredentials", 0, 0, 0);
    public static final Api<AlterUserScramCredentialsRequestData, AlterUserScramCredentialsResponseData>
            ALTER_USER_SCRAM_CREDENTIALS = forwardable(51, "AlterUserScramCredentials", 0, 0, 0);

    // Metadata, on brokers only
    public static final Api<MetadataRequestData, MetadataResponseData> METADATA = direct(3, "Metadata", 0, 13, 9);
    public static final Api<DescribeTopicPartitionsRequestData, DescribeTopicPartitionsResponseData>
            DESCRIBE_TOPIC_PARTITIONS = direct(75, "DescribeTopicPartitions", 0, 0, 0);
    public static final Api<DescribeClientQuotasRequestData, DescribeClientQuotasResponseData> DESCRIBE_CLIENT_QUOTAS =
            direct(48, "DescribeClientQuotas", 0, 1, 1);
    public static final Api<ListConfigResourcesRequestData, ListConfigResourcesResponseData> LIST_CONFIG_RESOURCES =
            direct(74, "ListConfigResources", 0, 1, 0);

    // Messages, which brokers offer only in order to refuse them promptly
    public static final Api<ProduceRequestData, ProduceResponseData> PRODUCE = direct(0, "Produce", 3, 13, 9);
    public static final Api<ListOffsetsRequestData, ListOffsetsResponseData> LIST_OFFSETS =
            direct(2, "ListOffsets", 1, 11, 6);
    public static final Api<FindCoordinatorRequestData, FindCoordinatorResponseData> FIND_COORDINATOR =
            direct(10, "FindCoordinator", 0, 6, 3);
    public static final Api<InitProducerIdRequestData, InitProducerIdResponseData> INIT_PRODUCER_ID =
            direct(22, "InitProducerId", 0, 5, 2);

    // Quorate's own. A dry run has its own key, so that a stock leader can never take it for the real thing.
    public static final Api<AddRaftVoterRequestData, AddRaftVoterResponseData> TRANSFER_LEADERSHIP =
            new PrivateApi<>((short) 10_000, "TransferLeadership", ADD_RAFT_VOTER);
    public static final Api<AddRaftVoterRequestData, AddRaftVoterResponseData> CHECK_ADD_VOTER =
            new PrivateApi<>((short) 10_001, "CheckAddVoter", ADD_RAFT_VOTER);
    public static final Api<RemoveRaftVoterRequestData, RemoveRaftVoterResponseData> CHECK_REMOVE_VOTER =
            new PrivateApi<>((short) 10_002, "CheckRemoveVoter", REMOVE_RAFT_VOTER);

    private Apis() {}
}
