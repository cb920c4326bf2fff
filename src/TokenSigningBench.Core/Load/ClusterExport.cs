using System.Text.Json;
using TokenSigningBench.Core.Files;

namespace TokenSigningBench.Core.Load;

/// <summary>The scripts and a k6-operator TestRun, for more load than one machine makes. The accounts are only referred to.</summary>
public static class ClusterExport
{
    public const string TestRunFile = "testrun.yaml",
        ConfigFile = "config.json";

    public static void Write(string folder, string config, Uri? prometheus)
    {
        FolderLock.EnsureWritable(folder);
        string[] names = [.. K6.Scripts, ConfigFile, TestRunFile];
        if (names.Select(name => Path.Combine(folder, name)).FirstOrDefault(File.Exists) is { } existing)
            throw new InputException($"{existing} exists, and may have been edited. Name another folder.");
        K6.WriteScripts(folder);
        AtomicFile.Write(Path.Combine(folder, ConfigFile), config);
        AtomicFile.Write(Path.Combine(folder, TestRunFile), TestRun(config, prometheus));
    }

    // A JSON string is a valid YAML one, so no value can break out of its place.
    private static string TestRun(string config, Uri? prometheus) =>
        $$"""
            # kubectl create configmap tsb-load {{string.Join(' ', K6.Scripts.Select(name => $"--from-file={name}"))}}
            # kubectl create secret generic tsb-load-accounts --from-file=TSB_ACCOUNTS_0=accounts.json
            # accounts.json, under 128 KB: {"users":[{"name":"…","password":"…"}],"clients":[{"id":"…","secret":"…","redirectUri":"…"}]}
            apiVersion: k6.io/v1alpha1
            kind: TestRun
            metadata:
              name: tsb-load
            spec:
              # The runners share the rate and the virtual users between them.
              parallelism: 2
              script:
                configMap:
                  name: tsb-load
                  file: {{K6.MainScript}}
              arguments: --no-usage-report{{(prometheus is null ? "" : " --out experimental-prometheus-rw")}}
              runner:
                envFrom:
                  - secretRef:
                      name: tsb-load-accounts
                env:
                  - name: TSB_CONFIG
                    value: {{JsonSerializer.Serialize(config)}}
                  - name: K6_PROMETHEUS_RW_TREND_STATS
                    value: p(50),p(95),p(99)
            {{(prometheus is null ? "" : RemoteWrite(prometheus))}}
            """;

    private static string RemoteWrite(Uri prometheus) =>
        $"      - name: K6_PROMETHEUS_RW_SERVER_URL\n        value: {JsonSerializer.Serialize(prometheus.AbsoluteUri)}\n";
}
