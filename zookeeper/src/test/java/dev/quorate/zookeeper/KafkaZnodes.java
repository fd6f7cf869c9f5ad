package dev.quorate.zookeeper;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.UUID;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** One cluster's znodes, under a chroot of its own. It starts with an id and with the topic "t", which is being moved. */
public final class KafkaZnodes {
    public static final String TOPIC_ID = "VGhpcy1pcy1hbi1pZC0xNg";

    private final LocalZooKeeper zooKeeper;
    private final String chroot = "/kafka-" + UUID.randomUUID();

    public KafkaZnodes(LocalZooKeeper zooKeeper) throws Exception {
        this.zooKeeper = zooKeeper;
        write("/cluster/id", "{'version':'1','id':'old-cluster'}");
        write(
                "/brokers/topics/t",
                "{'version':3,'topic_id':'" + TOPIC_ID + "','partitions':{'0':[1,2,3],'1':[1,2]},"
                        + "'adding_replicas':{'0':[3]},'removing_replicas':{'0':[2]}}");
        write("/brokers/topics/t/partitions/0/state", "{'version':1,'leader':1,'leader_epoch':6,'isr':[1,2]}");
        write("/brokers/topics/t/partitions/0/state", "{'version':1,'leader':2,'leader_epoch':7,'isr':[2]}");
        write("/brokers/topics/t/partitions/1/state", "{'version':1,'leader':-1,'leader_epoch':3,'isr':[1]}");
    }

    /** The brokers' zookeeper.connect. */
    public String address() {
        return zooKeeper.address() + chroot;
    }

    public void write(String path, String json) throws Exception {
        zooKeeper.write(chroot + path, json);
    }

    /** Configs, among them a password, and quotas, a SCRAM credential, an ACL and a token. */
    public void writeOneOfEachKind() throws Exception {
        write(
                "/config/topics/t",
                "{'version':1,'config':{'message.format.version':'2.8','message.timestamp.difference.max.ms':'5'}}");
        write("/config/brokers/<default>", "{'version':1,'config':{'log.retention.ms':'9'}}");
        write(
                "/config/brokers/1",
                "{'version':1,'config':{'listener.name.x.ssl.key.password':'" + encrypted("hunter2") + "'}}");
        write(
                "/config/users/CN%3Da%20b",
                "{'version':1,'config':{'producer_byte_rate':'10',"
                        + "'SCRAM-SHA-512':'salt=AQ==,stored_key=Ag==,server_key=Aw==,iterations=4096'}}");
        write("/config/users/<default>/clients/%2A", "{'version':1,'config':{'request_percentage':'1.5'}}");
        write("/kafka-acl-extended/prefixed/TransactionalId/a/b", acl("IdempotentWrite"));
        write(
                "/delegation_token/tokens/k",
                "{'version':2,'owner':'User%3Aa','renewers':['User%3Ab'],'tokenId':'k',"
                        + "'issueTimestamp':1,'maxTimestamp':3,'expiryTimestamp':2}");
    }

    public static String acl(String operation) {
        return "{'version':1,'acls':[{'principal':'User:a','permissionType':'Deny','operation':'" + operation
                + "','host':'*'}]}";
    }

    /** With GCM, under the secret "right". The system test has a broker encrypt one with the default cipher. */
    public static String encrypted(String password) throws Exception {
        byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                .generateSecret(new PBEKeySpec("right".toCharArray(), new byte[3], 8, 128))
                .getEncoded();
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
        return "keyLength:128,cipherAlgorithm:AES/GCM/NoPadding,keyFactoryAlgorithm:PBKDF2WithHmacSHA512,salt:AAAA,"
                + "iterations:8,initializationVector:AAAAAAAAAAAAAAAA,authenticationTagLength:128,passwordLength:"
                + password.length() + ",encryptedPassword:"
                + Base64.getEncoder().encodeToString(cipher.doFinal(password.getBytes(StandardCharsets.UTF_8)));
    }
}
