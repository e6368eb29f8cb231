// One triangle that covers the target, textured with a picture.
Texture2D<float4> picture : register(t0);
SamplerState smooth : register(s0);

struct Corner {
  float4 position : SV_Position;
  float2 texel : TEXCOORD0;
};

Corner place_corner(uint index : SV_VertexID) {
  Corner corner;
  corner.texel = float2(index == 1 ? 2.0f : 0.0f, index == 2 ? 2.0f : 0.0f);
  corner.position = float4(2.0f * corner.texel.x - 1.0f, 1.0f - 2.0f * corner.texel.y, 0.0f, 1.0f);
  return corner;
}

float4 shade_pixel(Corner corner) : SV_Target { return picture.Sample(smooth, corner.texel); }
