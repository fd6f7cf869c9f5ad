package dev.quorate.tools.recover.seed;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.backup.ChecksummedFile;
import dev.quorate.tools.backup.StateCodec;
import dev.quorate.tools.cli.Terminal;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Carries a seed from the first voter of a new quorum to the others. */
public final class SeedFile {
    private SeedFile() {}

    static void write(Path file, SeedSnapshot seed, Terminal terminal) {
        ChecksummedFile.SEED.write(file, out -> {
            out.writeUTF(seed.clusterId());
            StateCodec.write(seed.state(), out, terminal);
            out.writeUTF(Uuids.text(seed.historyId()));
            out.writeInt(seed.voters().size());
            for (Voter voter : seed.voters().voters()) {
                write(voter, out);
            }
        });
    }

    public static SeedSnapshot read(Path file, Terminal terminal) {
        return ChecksummedFile.SEED.read(
                file,
                in -> new SeedSnapshot(
                        in.readUTF(), StateCodec.read(in, terminal), Uuids.parse(in.readUTF()), voters(in)));
    }

    private static void write(Voter voter, DataOutputStream out) throws IOException {
        out.writeInt(voter.id());
        out.writeUTF(Uuids.text(voter.key().directory()));
        out.writeInt(voter.endpoints().size());
        for (Endpoint endpoint : voter.endpoints()) {
            out.writeUTF(endpoint.listener());
            out.writeUTF(endpoint.host());
            out.writeInt(endpoint.port());
        }
    }

    private static VoterSet voters(DataInputStream in) throws IOException {
        List<Voter> voters = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            var key = new ReplicaKey(in.readInt(), Uuids.parse(in.readUTF()));
            List<Endpoint> endpoints = new ArrayList<>();
            for (int count = in.readInt(); count > 0; count--) {
                endpoints.add(new Endpoint(in.readUTF(), in.readUTF(), in.readInt()));
            }
            voters.add(new Voter(key, endpoints, VersionRange.SUPPORTED));
        }
        return new VoterSet(voters);
    }
}
