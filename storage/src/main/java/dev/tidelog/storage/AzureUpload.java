package dev.tidelog.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** An upload to Azure: one Put Blob, or blocks and then their list. Azure drops unlisted blocks. */
final class AzureUpload extends Upload {
  private final AzureRequests requests;
  private final String path;
  private final boolean mustBeNew;
  private final UUID id = UUID.randomUUID();
  private final List<String> blocks = new ArrayList<>();

  /** If the blob must be new and is not, closing throws {@link FileAlreadyExistsException}. */
  AzureUpload(AzureRequests requests, String path, boolean mustBeNew) {
    this.requests = requests;
    this.path = path;
    this.mustBeNew = mustBeNew;
  }

  @Override
  void sendWhole(UploadBuffer content) throws IOException {
    if (!requests.put(path, content, mustBeNew)) {
      throw new FileAlreadyExistsException(path);
    }
  }

  @Override
  void sendPart(UploadBuffer part) throws IOException {
    // The ids of one blob must have one length. The connector's have 60 bytes.
    String name = String.format(Locale.ROOT, "%s%024d", id, blocks.size());
    String block = Base64.getEncoder().encodeToString(name.getBytes(UTF_8));
    requests.putBlock(path, block, part);
    blocks.add(block);
  }

  @Override
  void finishParts() throws IOException {
    try {
      if (requests.putBlockList(path, blocks, mustBeNew)) {
        return;
      }
    } catch (RefusedException e) {
      // The list of a rival that came first has made Azure drop our blocks.
      if (!mustBeNew || requests.head(path).isEmpty()) {
        throw e;
      }
    }
    throw new FileAlreadyExistsException(path);
  }

  @Override
  void abortParts() {}
}
