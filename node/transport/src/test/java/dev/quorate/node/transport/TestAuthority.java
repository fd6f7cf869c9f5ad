package dev.quorate.node.transport;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.security.auth.x500.X500Principal;

/** A certificate authority for tests. The JDK has no API that issues certificates, and keytool costs a JVM for each. */
public final class TestAuthority {
    public static final String STORE_PASSWORD = "store-secret-7391";

    private static final int SEQUENCE = 0x30;
    private static final byte[] ECDSA_WITH_SHA256 = hex("300a06082a8648ce3d040302");
    private static final byte[] VERSION_3 = hex("a003020102");
    private static final byte[] IS_AUTHORITY = hex("300f0603551d130101ff040530030101ff");
    private static final byte[] ALTERNATIVE_NAMES = hex("0603551d11");

    /** A key and its certificate. */
    public record Issued(PrivateKey key, Certificate certificate) {
        public String keyPem() {
            return pem("PRIVATE KEY", key.getEncoded());
        }

        public String certificatePem() throws GeneralSecurityException {
            return pem("CERTIFICATE", certificate.getEncoded());
        }

        /** The type is JKS, PKCS12 or PEM. */
        public Path writeKeyStore(Path file, String type) throws IOException, GeneralSecurityException {
            if (type.equals("PEM")) {
                return Files.writeString(file, keyPem() + certificatePem());
            }
            KeyStore store = emptyStore(type);
            store.setKeyEntry("node", key, STORE_PASSWORD.toCharArray(), new Certificate[] {certificate});
            return write(store, file);
        }
    }

    private final X500Principal name;
    private final KeyPair keys;
    private final Issued root;
    private int serial;

    public TestAuthority(String commonName) throws GeneralSecurityException {
        name = new X500Principal("CN=" + commonName);
        keys = newKeys();
        root = sign(name, keys, IS_AUTHORITY);
    }

    /** A certificate that is valid for {@code localhost} and 127.0.0.1. */
    public Issued issue(String subject) throws GeneralSecurityException {
        return issue(subject, der(SEQUENCE, dnsName("localhost"), der(0x87, new byte[] {127, 0, 0, 1})));
    }

    public Issued issueForHost(String subject, String host) throws GeneralSecurityException {
        return issue(subject, der(SEQUENCE, dnsName(host)));
    }

    private Issued issue(String subject, byte[] names) throws GeneralSecurityException {
        return sign(new X500Principal(subject), newKeys(), der(SEQUENCE, ALTERNATIVE_NAMES, der(0x04, names)));
    }

    public String certificatePem() throws GeneralSecurityException {
        return root.certificatePem();
    }

    public Path writeTrustStore(Path file, String type) throws IOException, GeneralSecurityException {
        if (type.equals("PEM")) {
            return Files.writeString(file, certificatePem());
        }
        KeyStore store = emptyStore(type);
        store.setCertificateEntry("authority", root.certificate());
        return write(store, file);
    }

    /** Writes both stores into the directory, and returns the {@code ssl.*} settings that name them. */
    public Map<String, String> storeSettings(Issued own, Path directory, String type)
            throws IOException, GeneralSecurityException {
        Files.createDirectories(directory);
        Map<String, String> settings = new HashMap<>();
        settings.put(
                "ssl.keystore.location",
                own.writeKeyStore(directory.resolve("keystore"), type).toString());
        settings.put(
                "ssl.truststore.location",
                writeTrustStore(directory.resolve("truststore"), type).toString());
        for (String store : List.of("ssl.keystore.", "ssl.truststore.")) {
            settings.put(store + "type", type);
            if (!type.equals("PEM")) {
                settings.put(store + "password", STORE_PASSWORD);
            }
        }
        return settings;
    }

    private Issued sign(X500Principal subject, KeyPair subjectKeys, byte[] extension) throws GeneralSecurityException {
        byte[] validity = der(SEQUENCE, der(0x17, ascii("200101000000Z")), der(0x18, ascii("29991231000000Z")));
        byte[] body = der(
                SEQUENCE,
                VERSION_3,
                der(0x02, BigInteger.valueOf(++serial).toByteArray()),
                ECDSA_WITH_SHA256,
                name.getEncoded(),
                validity,
                subject.getEncoded(),
                subjectKeys.getPublic().getEncoded(),
                der(0xa3, der(SEQUENCE, extension)));
        Signature signer = Signature.getInstance("SHA256withECDSA");
        signer.initSign(keys.getPrivate());
        signer.update(body);
        byte[] signed = der(SEQUENCE, body, ECDSA_WITH_SHA256, der(0x03, new byte[1], signer.sign()));
        return new Issued(
                subjectKeys.getPrivate(),
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed)));
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        return generator.generateKeyPair();
    }

    private static KeyStore emptyStore(String type) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(type);
        store.load(null, null);
        return store;
    }

    private static Path write(KeyStore store, Path file) throws IOException, GeneralSecurityException {
        try (var output = Files.newOutputStream(file)) {
            store.store(output, STORE_PASSWORD.toCharArray());
        }
        return file;
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        var out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xff) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7f) {
            out.write(0x81);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    private static byte[] dnsName(String host) {
        return der(0x82, ascii(host));
    }

    private static String pem(String label, byte[] bytes) {
        return "-----BEGIN " + label + "-----\n"
                + Base64.getMimeEncoder(64, ascii("\n")).encodeToString(bytes) + "\n-----END " + label + "-----\n";
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
