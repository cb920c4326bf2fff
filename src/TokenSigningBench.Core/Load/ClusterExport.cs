using System.Text.Json;
using TokenSigningBench.Core.Files;

namespace TokenSigningBench.Core.Load;

/// <summary>The scripts and a k6-operator TestRun, for more load than one machine makes. The accounts are only referred to.</summary>
public static class ClusterExport
{
    public const string TestRunFile = "testrun.yaml",
        ConfigFile = "config.json";

    public static void Write(string folder, LoadPlan plan, Uri? prometheus)
    {
        FolderLock.EnsureWritable(folder);
        (string Name, string Text)[] files =
        [
            .. K6.Scripts.Select(name => (name, K6.Script(name))),
            (ConfigFile, plan.Config),
            (TestRunFile, TestRun(plan, prometheus)),
        ];
        if (files.Select(file => Path.Combine(folder, file.Name)).FirstOrDefault(File.Exists) is { } existing)
            throw new InputException($"{existing} exists, and may have been edited. Name another folder.");
        foreach (var (name, text) in files)
            AtomicFile.Write(Path.Combine(folder, name), text);
    }

    // A JSON string is a valid YAML one, so no value can break out of its place.
    private static string TestRun(LoadPlan plan, Uri? prometheus) =>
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
                    value: {{JsonSerializer.Serialize(plan.Config)}}
                  - name: K6_PROMETHEUS_RW_TREND_STATS
                    value: p(50),p(95),p(99)
            {{(
                prometheus is null
                    ? ""
                    : $"      - name: K6_PROMETHEUS_RW_SERVER_URL\n        value: {JsonSerializer.Serialize(prometheus.AbsoluteUri)}\n"
            )}}
            """;
}
