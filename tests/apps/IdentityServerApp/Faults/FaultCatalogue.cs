namespace IdentityServerApp.Faults;

internal static class FaultCatalogue
{
    public static Dictionary<string, Action<WebApplicationBuilder>> All { get; } =
        new()
        {
            [PortableCryptoFactory.Fault] = PortableCryptoFactory.Add,
            [PemCredentialStore.Fault] = PemCredentialStore.Add,
            [KmsTokenCreationService.Fault] = KmsTokenCreationService.Add,
            [StrongPasswordService.Fault] = StrongPasswordService.Add,
            [StretchedSecretValidator.Fault] = StretchedSecretValidator.Add,
            [OrderHistory.Fault] = OrderHistory.Add,
            [ConfigurableClientStore.Fault] = ConfigurableClientStore.Add,
            [CorporateDirectory.Fault] = CorporateDirectory.Add,
            [MainframeGateway.Fault] = MainframeGateway.Add,
            [SeatAllocator.Fault] = SeatAllocator.Add,
            [AvatarRenderer.Fault] = AvatarRenderer.Add,
            [EmailPolicy.Fault] = EmailPolicy.Add,
        };
}
