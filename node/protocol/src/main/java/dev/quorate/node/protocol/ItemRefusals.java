package dev.quorate.node.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignablePartitionResponse;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignableTopicResponse;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData.AlterUserScramCredentialsResult;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateAclsResponseData.AclCreationResult;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreatePartitionsResponseData.CreatePartitionsTopicResult;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsFilterResult;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.DescribeUserScramCredentialsResult;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.ElectLeadersResponseData.PartitionResult;
import org.apache.kafka.common.message.ElectLeadersResponseData.ReplicaElectionResult;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.ApiMessage;

/** Refusals of the admin APIs whose responses carry an error for each item of the request. */
final class ItemRefusals {
    private final Refusal refusal;
    private final short code;

    ItemRefusals(Refusal refusal) {
        this.refusal = refusal;
        this.code = refusal.code();
    }

    ApiMessage of(String apiName, ApiMessage request) {
        return switch (apiName) {
            case "CreateTopics" -> refuse((CreateTopicsRequestData) request);
            case "DeleteTopics" -> refuse((DeleteTopicsRequestData) request);
            case "CreatePartitions" -> refuse((CreatePartitionsRequestData) request);
            case "ElectLeaders" -> refuse((ElectLeadersRequestData) request);
            case "AlterPartitionReassignments" -> refuse((AlterPartitionReassignmentsRequestData) request);
            case "DescribeConfigs" -> refuse((DescribeConfigsRequestData) request);
            case "AlterConfigs" -> refuse((AlterConfigsRequestData) request);
            case "IncrementalAlterConfigs" -> refuse((IncrementalAlterConfigsRequestData) request);
            case "AlterClientQuotas" -> refuse((AlterClientQuotasRequestData) request);
            case "CreateAcls" -> refuse((CreateAclsRequestData) request);
            case "DeleteAcls" -> refuse((DeleteAclsRequestData) request);
            case "DescribeUserScramCredentials" -> refuse((DescribeUserScramCredentialsRequestData) request);
            case "AlterUserScramCredentials" -> refuse((AlterUserScramCredentialsRequestData) request);
            default -> new ClientRefusals(refusal).of(apiName, request);
        };
    }

    private ApiMessage refuse(CreateTopicsRequestData request) {
        var response = new CreateTopicsResponseData();
        List<CreatableTopicResult> results = new ArrayList<>();
        for (var topic : request.topics()) {
            results.add(new CreatableTopicResult()
                    .setName(topic.name())
                    .setErrorCode(code)
                    .setErrorMessage(refusal.nextMessage()));
        }
        KeyedLists.fill(response.topics(), results);
        return response;
    }

    private ApiMessage refuse(CreatePartitionsRequestData request) {
        var response = new CreatePartitionsResponseData();
        for (var topic : request.topics()) {
            response.results()
                    .add(new CreatePartitionsTopicResult()
                            .setName(topic.name())
                            .setErrorCode(code)
                            .setErrorMessage(refusal.nextMessage()));
        }
        return response;
    }

    private ApiMessage refuse(DescribeConfigsRequestData request) {
        var response = new DescribeConfigsResponseData();
        for (var resource : request.resources()) {
            response.results()
                    .add(new DescribeConfigsResult()
                            .setResourceType(resource.resourceType())
                            .setResourceName(resource.resourceName())
                            .setErrorCode(code)
                            .setErrorMessage(refusal.nextMessage()));
        }
        return response;
    }

    private ApiMessage refuse(AlterConfigsRequestData request) {
        var response = new AlterConfigsResponseData();
        for (var resource : request.resources()) {
            response.responses()
                    .add(new AlterConfigsResponseData.AlterConfigsResourceResponse()
                            .setResourceType(resource.resourceType())
                            .setResourceName(resource.resourceName())
                            .setErrorCode(code)
                            .setErrorMessage(refusal.nextMessage()));
        }
        return response;
    }

    private ApiMessage refuse(IncrementalAlterConfigsRequestData request) {
        var response = new IncrementalAlterConfigsResponseData();
        for (var resource : request.resources()) {
            response.responses()
                    .add(new IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse()
                            .setResourceType(resource.resourceType())
                            .setResourceName(resource.resourceName())
                            .setErrorCode(code)
                            .setErrorMessage(refusal.nextMessage()));
        }
        return response;
    }

    private ApiMessage refuse(CreateAclsRequestData request) {
        var response = new CreateAclsResponseData();
        for (var unused : request.creations()) {
            response.results().add(new AclCreationResult().setErrorCode(code).setErrorMessage(refusal.nextMessage()));
        }
        return response;
    }

    private ApiMessage refuse(DeleteAclsRequestData request) {
        var response = new DeleteAclsResponseData();
        for (var unused : request.filters()) {
            response.filterResults()
                    .add(new DeleteAclsFilterResult().setErrorCode(code).setErrorMessage(refusal.nextMessage()));
        }
        return response;
    }

    private ApiMessage refuse(DeleteTopicsRequestData request) {
        var response = new DeleteTopicsResponseData();
        List<DeletableTopicResult> results = new ArrayList<>();
        for (String name : request.topicNames()) {
            results.add(undeleted().setName(name));
        }
        for (var topic : request.topics()) {
            results.add(undeleted().setName(topic.name()).setTopicId(topic.topicId()));
        }
        KeyedLists.fill(response.responses(), results);
        return response;
    }

    private DeletableTopicResult undeleted() {
        return new DeletableTopicResult().setErrorCode(code).setErrorMessage(refusal.nextMessage());
    }

    private ApiMessage refuse(ElectLeadersRequestData request) {
        var response = new ElectLeadersResponseData();
        if (refusal.version() >= 1) {
            response.setErrorCode(code);
        }
        if (request.topicPartitions() != null) {
            for (var topic : request.topicPartitions()) {
                var result = new ReplicaElectionResult().setTopic(topic.topic());
                for (int partition : topic.partitions()) {
                    result.partitionResult()
                            .add(new PartitionResult()
                                    .setPartitionId(partition)
                                    .setErrorCode(code)
                                    .setErrorMessage(refusal.nextMessage()));
                }
                response.replicaElectionResults().add(result);
            }
        }
        return response;
    }

    private ApiMessage refuse(AlterPartitionReassignmentsRequestData request) {
        var response =
                new AlterPartitionReassignmentsResponseData().setErrorCode(code).setErrorMessage(refusal.nextMessage());
        for (var topic : request.topics()) {
            var result = new ReassignableTopicResponse().setName(topic.name());
            for (var partition : topic.partitions()) {
                result.partitions()
                        .add(new ReassignablePartitionResponse()
                                .setPartitionIndex(partition.partitionIndex())
                                .setErrorCode(code)
                                .setErrorMessage(refusal.nextMessage()));
            }
            response.responses().add(result);
        }
        return response;
    }

    private ApiMessage refuse(AlterClientQuotasRequestData request) {
        var response = new AlterClientQuotasResponseData();
        for (var entry : request.entries()) {
            var result = new AlterClientQuotasResponseData.EntryData()
                    .setErrorCode(code)
                    .setErrorMessage(refusal.nextMessage());
            for (var part : entry.entity()) {
                result.entity()
                        .add(new AlterClientQuotasResponseData.EntityData()
                                .setEntityType(part.entityType())
                                .setEntityName(part.entityName()));
            }
            response.entries().add(result);
        }
        return response;
    }

    private ApiMessage refuse(DescribeUserScramCredentialsRequestData request) {
        var response = new DescribeUserScramCredentialsResponseData()
                .setErrorCode(code)
                .setErrorMessage(refusal.nextMessage());
        if (request.users() != null) {
            for (var user : request.users()) {
                response.results()
                        .add(new DescribeUserScramCredentialsResult()
                                .setUser(user.name())
                                .setErrorCode(code)
                                .setErrorMessage(refusal.nextMessage()));
            }
        }
        return response;
    }

    private ApiMessage refuse(AlterUserScramCredentialsRequestData request) {
        Set<String> users = new TreeSet<>();
        for (var deletion : request.deletions()) {
            users.add(deletion.name());
        }
        for (var upsertion : request.upsertions()) {
            users.add(upsertion.name());
        }
        var response = new AlterUserScramCredentialsResponseData();
        for (String user : users) {
            response.results()
                    .add(new AlterUserScramCredentialsResult()
                            .setUser(user)
                            .setErrorCode(code)
                            .setErrorMessage(refusal.nextMessage()));
        }
        return response;
    }
}
