package dev.quorate.node.protocol.api;

import static dev.quorate.node.protocol.api.Trait.ADMITTED_WHEN_FULL;
import static dev.quorate.node.protocol.api.Trait.ALLOWED_IN_ENVELOPE;
import static dev.quorate.node.protocol.api.Trait.FORWARDED_READ;
import static dev.quorate.node.protocol.api.Trait.FORWARDED_WRITE;
import static dev.quorate.node.protocol.api.Trait.KEEPS_PERMISSION;
import static dev.quorate.node.protocol.api.Trait.NEEDS_FULL_LOGIN;
import static dev.quorate.node.protocol.api.Trait.OPEN_ON_BROKERS;
import static dev.quorate.node.protocol.api.Trait.REGISTRATION;
import static dev.quorate.node.protocol.api.Trait.RESERVED_HEAP;
import static dev.quorate.node.protocol.api.Trait.TAKES_STEPS;
import static dev.quorate.node.protocol.api.Trait.UNAUDITED;
import static dev.quorate.node.protocol.api.Trait.URGENT;
import static dev.quorate.node.protocol.api.Trait.WORK_BOUNDED_BY_SIZE;
import static dev.quorate.node.protocol.auth.Access.ANYONE;
import static dev.quorate.node.protocol.auth.Access.CLUSTER_ACTION;
import static dev.quorate.node.protocol.auth.Access.CLUSTER_ALTER;
import static dev.quorate.node.protocol.auth.Access.CLUSTER_DESCRIBE;
import static dev.quorate.node.protocol.auth.Access.CLUSTER_DESCRIBE_CONFIGS;
import static dev.quorate.node.protocol.auth.Access.PER_RESOURCE;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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
import org.apache.kafka.common.protocol.ApiMessage;

/** The APIs that we speak. Each is described here, or in a class of its own if a line is not enough. */
public final class Apis {
    private static final List<Api<?, ?>> ALL = new ArrayList<>();

    // Connections
    public static final Api<SaslHandshakeRequestData, SaslHandshakeResponseData> SASL_HANDSHAKE =
            add(new Api<>(17, "SaslHandshake", new Versions(0, 1, Versions.NEVER_FLEXIBLE), ANYONE));
    public static final Api<ApiVersionsRequestData, ApiVersionsResponseData> API_VERSIONS =
            add(new Api<>(18, "ApiVersions", new Versions(0, 5, 3), ANYONE));
    public static final Api<SaslAuthenticateRequestData, SaslAuthenticateResponseData> SASL_AUTHENTICATE =
            add(new Api<>(36, "SaslAuthenticate", new Versions(0, 2, 2), ANYONE));
    public static final Api<EnvelopeRequestData, EnvelopeResponseData> ENVELOPE =
            add(new Api<>(58, "Envelope", new Versions(0, 0, 0), CLUSTER_ACTION));
    public static final Api<DescribeClusterRequestData, DescribeClusterResponseData> DESCRIBE_CLUSTER =
            add(new Api<>(60, "DescribeCluster", new Versions(0, 2, 0), CLUSTER_ALTER, OPEN_ON_BROKERS));

    // Raft
    public static final Api<FetchRequestData, FetchResponseData> FETCH = add(new FetchApi());
    public static final Api<VoteRequestData, VoteResponseData> VOTE =
            add(new Api<>(52, "Vote", new Versions(0, 2, 0), CLUSTER_ACTION, URGENT, KEEPS_PERMISSION));
    public static final Api<BeginQuorumEpochRequestData, BeginQuorumEpochResponseData> BEGIN_QUORUM_EPOCH =
            add(new Api<>(53, "BeginQuorumEpoch", new Versions(0, 1, 1), CLUSTER_ACTION, URGENT, KEEPS_PERMISSION));
    public static final Api<EndQuorumEpochRequestData, EndQuorumEpochResponseData> END_QUORUM_EPOCH =
            add(new Api<>(54, "EndQuorumEpoch", new Versions(0, 1, 1), CLUSTER_ACTION, URGENT, KEEPS_PERMISSION));
    public static final Api<DescribeQuorumRequestData, DescribeQuorumResponseData> DESCRIBE_QUORUM =
            add(new Api<>(55, "DescribeQuorum", new Versions(0, 2, 0), CLUSTER_DESCRIBE, FORWARDED_READ));
    public static final Api<FetchSnapshotRequestData, FetchSnapshotResponseData> FETCH_SNAPSHOT =
            add(new Api<>(59, "FetchSnapshot", new Versions(0, 1, 0), CLUSTER_ACTION, URGENT, KEEPS_PERMISSION));
    public static final Api<AddRaftVoterRequestData, AddRaftVoterResponseData> ADD_RAFT_VOTER =
            add(new Api<>(80, "AddRaftVoter", new Versions(0, 1, 0), CLUSTER_ALTER, FORWARDED_WRITE));
    public static final Api<RemoveRaftVoterRequestData, RemoveRaftVoterResponseData> REMOVE_RAFT_VOTER =
            add(new Api<>(81, "RemoveRaftVoter", new Versions(0, 0, 0), CLUSTER_ALTER, FORWARDED_WRITE));
    public static final Api<UpdateRaftVoterRequestData, UpdateRaftVoterResponseData> UPDATE_RAFT_VOTER =
            add(new Api<>(82, "UpdateRaftVoter", new Versions(0, 0, 0), CLUSTER_ACTION, URGENT));

    // Nodes
    public static final Api<AlterPartitionRequestData, AlterPartitionResponseData> ALTER_PARTITION = add(new Api<>(
            56,
            "AlterPartition",
            new Versions(2, 3, 0),
            CLUSTER_ACTION,
            URGENT,
            UNAUDITED,
            WORK_BOUNDED_BY_SIZE,
            RESERVED_HEAP));
    public static final Api<BrokerRegistrationRequestData, BrokerRegistrationResponseData> BROKER_REGISTRATION =
            add(new Api<>(62, "BrokerRegistration", new Versions(0, 4, 0), CLUSTER_ACTION, URGENT, REGISTRATION));
    public static final Api<BrokerHeartbeatRequestData, BrokerHeartbeatResponseData> BROKER_HEARTBEAT =
            add(new Api<>(63, "BrokerHeartbeat", new Versions(0, 2, 0), CLUSTER_ACTION, URGENT, UNAUDITED));
    public static final Api<UnregisterBrokerRequestData, UnregisterBrokerResponseData> UNREGISTER_BROKER =
            add(new Api<>(
                    64,
                    "UnregisterBroker",
                    new Versions(0, 0, 0),
                    CLUSTER_ALTER,
                    FORWARDED_WRITE,
                    TAKES_STEPS,
                    ADMITTED_WHEN_FULL));
    public static final Api<AllocateProducerIdsRequestData, AllocateProducerIdsResponseData> ALLOCATE_PRODUCER_IDS =
            add(new Api<>(
                    67,
                    "AllocateProducerIds",
                    new Versions(0, 0, 0),
                    CLUSTER_ACTION,
                    ALLOWED_IN_ENVELOPE,
                    URGENT,
                    UNAUDITED,
                    WORK_BOUNDED_BY_SIZE));
    public static final Api<ControllerRegistrationRequestData, ControllerRegistrationResponseData>
            CONTROLLER_REGISTRATION = add(new Api<>(
            70, "ControllerRegistration", new Versions(0, 0, 0), CLUSTER_ACTION, URGENT, REGISTRATION));
    public static final Api<AssignReplicasToDirsRequestData, AssignReplicasToDirsResponseData> ASSIGN_REPLICAS_TO_DIRS =
            add(new Api<>(
                    73,
                    "AssignReplicasToDirs",
                    new Versions(0, 0, 0),
                    CLUSTER_ACTION,
                    URGENT,
                    UNAUDITED,
                    WORK_BOUNDED_BY_SIZE,
                    RESERVED_HEAP));
    public static final Api<UnregisterControllerRequestData, UnregisterControllerResponseData> UNREGISTER_CONTROLLER =
            add(new Api<>(94, "UnregisterController", new Versions(0, 0, 0), CLUSTER_ALTER, FORWARDED_WRITE));

    // Topics
    public static final Api<CreateTopicsRequestData, CreateTopicsResponseData> CREATE_TOPICS =
            add(new CreateTopicsApi());
    public static final Api<DeleteTopicsRequestData, DeleteTopicsResponseData> DELETE_TOPICS =
            add(new DeleteTopicsApi());
    public static final Api<CreatePartitionsRequestData, CreatePartitionsResponseData> CREATE_PARTITIONS =
            add(new CreatePartitionsApi());
    public static final Api<ElectLeadersRequestData, ElectLeadersResponseData> ELECT_LEADERS =
            add(new ElectLeadersApi());
    public static final Api<AlterPartitionReassignmentsRequestData, AlterPartitionReassignmentsResponseData>
            ALTER_PARTITION_REASSIGNMENTS = add(new AlterPartitionReassignmentsApi());
    public static final Api<ListPartitionReassignmentsRequestData, ListPartitionReassignmentsResponseData>
            LIST_PARTITION_REASSIGNMENTS = add(new Api<>(
            46, "ListPartitionReassignments", new Versions(0, 0, 0), CLUSTER_DESCRIBE, FORWARDED_READ));

    // Settings
    public static final Api<DescribeConfigsRequestData, DescribeConfigsResponseData> DESCRIBE_CONFIGS =
            add(new DescribeConfigsApi());
    public static final Api<AlterConfigsRequestData, AlterConfigsResponseData> ALTER_CONFIGS =
            add(new AlterConfigsApi());
    public static final Api<IncrementalAlterConfigsRequestData, IncrementalAlterConfigsResponseData>
            INCREMENTAL_ALTER_CONFIGS = add(new IncrementalAlterConfigsApi());
    public static final Api<AlterClientQuotasRequestData, AlterClientQuotasResponseData> ALTER_CLIENT_QUOTAS =
            add(new AlterClientQuotasApi());
    public static final Api<UpdateFeaturesRequestData, UpdateFeaturesResponseData> UPDATE_FEATURES =
            add(new UpdateFeaturesApi());

    // Security
    public static final Api<DescribeAclsRequestData, DescribeAclsResponseData> DESCRIBE_ACLS =
            add(new Api<>(29, "DescribeAcls", new Versions(1, 3, 2), CLUSTER_DESCRIBE));
    public static final Api<CreateAclsRequestData, CreateAclsResponseData> CREATE_ACLS = add(new CreateAclsApi());
    public static final Api<DeleteAclsRequestData, DeleteAclsResponseData> DELETE_ACLS = add(new DeleteAclsApi());
    public static final Api<CreateDelegationTokenRequestData, CreateDelegationTokenResponseData>
            CREATE_DELEGATION_TOKEN = add(new CreateDelegationTokenApi());
    public static final Api<RenewDelegationTokenRequestData, RenewDelegationTokenResponseData> RENEW_DELEGATION_TOKEN =
            add(new Api<>(
                    39,
                    "RenewDelegationToken",
                    new Versions(1, 2, 2),
                    PER_RESOURCE,
                    FORWARDED_WRITE,
                    NEEDS_FULL_LOGIN));
    public static final Api<ExpireDelegationTokenRequestData, ExpireDelegationTokenResponseData>
            EXPIRE_DELEGATION_TOKEN = add(new Api<>(
            40, "ExpireDelegationToken", new Versions(1, 2, 2), PER_RESOURCE, FORWARDED_WRITE, NEEDS_FULL_LOGIN));
    public static final Api<DescribeDelegationTokenRequestData, DescribeDelegationTokenResponseData>
            DESCRIBE_DELEGATION_TOKEN =
                    add(new Api<>(41, "DescribeDelegationToken", new Versions(1, 3, 2), PER_RESOURCE));
    public static final Api<DescribeUserScramCredentialsRequestData, DescribeUserScramCredentialsResponseData>
            DESCRIBE_USER_SCRAM_CREDENTIALS = add(new DescribeUserScramCredentialsApi());
    public static final Api<AlterUserScramCredentialsRequestData, AlterUserScramCredentialsResponseData>
            ALTER_USER_SCRAM_CREDENTIALS = add(new AlterUserScramCredentialsApi());

    // Metadata, on brokers only
    public static final Api<MetadataRequestData, MetadataResponseData> METADATA = add(new MetadataApi());
    public static final Api<DescribeTopicPartitionsRequestData, DescribeTopicPartitionsResponseData>
            DESCRIBE_TOPIC_PARTITIONS = add(new DescribeTopicPartitionsApi());
    public static final Api<DescribeClientQuotasRequestData, DescribeClientQuotasResponseData> DESCRIBE_CLIENT_QUOTAS =
            add(new DescribeClientQuotasApi());
    public static final Api<ListConfigResourcesRequestData, ListConfigResourcesResponseData> LIST_CONFIG_RESOURCES =
            add(new Api<>(74, "ListConfigResources", new Versions(0, 1, 0), CLUSTER_DESCRIBE_CONFIGS));

    // Messages, which brokers offer only in order to refuse them promptly
    public static final Api<ProduceRequestData, ProduceResponseData> PRODUCE = add(new ProduceApi());
    public static final Api<FindCoordinatorRequestData, FindCoordinatorResponseData> FIND_COORDINATOR =
            add(new FindCoordinatorApi());
    public static final Api<InitProducerIdRequestData, InitProducerIdResponseData> INIT_PRODUCER_ID =
            add(new InitProducerIdApi());

    // Quorate's own. A dry run has its own key, so that a stock leader can never take it for the real thing.
    public static final Api<AddRaftVoterRequestData, AddRaftVoterResponseData> TRANSFER_LEADERSHIP =
            add(new PrivateApi<>(10_000, "TransferLeadership", ADD_RAFT_VOTER, CLUSTER_ALTER, ALLOWED_IN_ENVELOPE));
    public static final Api<AddRaftVoterRequestData, AddRaftVoterResponseData> CHECK_ADD_VOTER =
            add(new PrivateApi<>(10_001, "CheckAddVoter", ADD_RAFT_VOTER, CLUSTER_ALTER, ALLOWED_IN_ENVELOPE));
    public static final Api<RemoveRaftVoterRequestData, RemoveRaftVoterResponseData> CHECK_REMOVE_VOTER =
            add(new PrivateApi<>(10_002, "CheckRemoveVoter", REMOVE_RAFT_VOTER, CLUSTER_ALTER, ALLOWED_IN_ENVELOPE));
    public static final Api<ControllerRegistrationRequestData, ControllerRegistrationResponseData> REPORT_LOST_BROKERS =
            add(new PrivateApi<>(10_003, "ReportLostBrokers", CONTROLLER_REGISTRATION, CLUSTER_ACTION));

    private Apis() {}

    public static List<Api<?, ?>> all() {
        return Collections.unmodifiableList(ALL);
    }

    private static <Q extends ApiMessage, R extends ApiMessage> Api<Q, R> add(Api<Q, R> api) {
        ALL.add(api);
        return api;
    }
}
