// Reads the input, whose arrays hold one component after another.

float3 load_triple(global const float *components, uint count, uint i)
{
    return (float3)(components[i], components[count + i], components[2 * count + i]);
}

// Returns kx, ky, kz and the weight |phi|^2.
float4 load_sample(global const float *k, global const float *phi, uint samples, uint j)
{
    const float re = phi[j], im = phi[samples + j];
    return (float4)(load_triple(k, samples, j), re * re + im * im);
}
