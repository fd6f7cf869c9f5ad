package dev.quorate.image.record;

/** One entry of the metadata log. Arrays and lists in a record are shared, so nobody may change them. */
public sealed interface MetadataRecord
        permits RegisterBrokerRecord,
                UnregisterBrokerRecord,
                TopicRecord,
                PartitionRecord,
                ConfigRecord,
                PartitionChangeRecord,
                FenceBrokerRecord,
                UnfenceBrokerRecord,
                RemoveTopicRecord,
                DelegationTokenRecord,
                UserScramCredentialRecord,
                FeatureLevelRecord,
                ClientQuotaRecord,
                ProducerIdsRecord,
                BrokerRegistrationChangeRecord,
                AccessControlEntryRecord,
                RemoveAccessControlEntryRecord,
                NoOpRecord,
                ZkMigrationStateRecord,
                RemoveUserScramCredentialRecord,
                BeginTransactionRecord,
                EndTransactionRecord,
                AbortTransactionRecord,
                RemoveDelegationTokenRecord,
                RegisterControllerRecord,
                ClearElrRecord,
                UnregisterControllerRecord {
    RecordType type();
}
